// Draws each level's times as dots on a logarithmic axis, where equal ratios are equal gaps.
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

#include <string>
#include <vector>

struct ChartRow {
    std::string label;
    std::vector<double> microseconds; // one for each series
};

void write_chart(const std::string &path, const std::vector<std::string> &series,
                 const std::vector<ChartRow> &rows);

#endif
