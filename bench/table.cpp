#include "table.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

size_t count_letters(const std::string &utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

void print_row(const Row &row, const std::vector<size_t> &widths) {
    for (size_t i = 0; i < row.size(); i++) {
        const std::string padding(widths[i] - count_letters(row[i]), ' ');
        std::printf("| %s ", (i == 0 ? row[i] + padding : padding + row[i]).c_str());
    }
    std::puts("|");
}

} // namespace

void print_table(const std::string &caption, const Table &table) {
    std::vector<size_t> widths(table[0].size(), 3);
    for (const Row &row : table)
        for (size_t i = 0; i < row.size(); i++)
            widths[i] = std::max(widths[i], count_letters(row[i]));

    Row rule;
    for (size_t width : widths)
        rule.push_back(std::string(width - 1, '-') + (rule.empty() ? '-' : ':'));

    std::printf("\n%s\n\n", caption.c_str());
    print_row(table[0], widths);
    print_row(rule, widths);
    for (size_t i = 1; i < table.size(); i++)
        print_row(table[i], widths);
    std::fflush(stdout);
}

std::string format_count(uint64_t count) {
    std::string text = std::to_string(count);
    for (size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

std::string format_fixed(double value, int decimals) {
    char text[64];
    std::snprintf(text, sizeof text, "%.*f", decimals, value);
    return text;
}

std::string format_figure(double value) {
    const int magnitude =
        value > 0 && std::isfinite(value) ? int(std::floor(std::log10(value))) : 0;
    return format_fixed(value, std::clamp(2 - magnitude, 0, 6));
}
