// Results as Markdown, which reads well in a terminal too.
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include <cstdint>
#include <string>
#include <vector>

// The first row is the heading. The first column is a label; the rest are aligned as numbers.
using Row = std::vector<std::string>;
using Table = std::vector<Row>;

void print_table(const std::string &caption, const Table &table);

std::string format_count(uint64_t count); // 12,345
std::string format_fixed(double value, int decimals);
std::string format_figure(double value); // three significant digits

#endif
