#include "chart.h"

#include "table.h"

#include <cstdio>
extern "C" {
#include "support/output_file.h"
}

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace {

// In pixels.
constexpr int width = 820, plot_left = 170, plot_right = 780, plot_top = 52, row_height = 34;
constexpr int axis_height = 34, legend_left = 520, legend_spacing = 90;

// These stay apart under each kind of colour blindness.
const char *const colors[] = {"#0072b2", "#d55e00", "#777777"};

std::string escape(const std::string &text) {
    std::string escaped;
    for (char letter : text)
        escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
    return escaped;
}

class Chart {
public:
    Chart(const std::vector<std::string> &series, const std::vector<ChartRow> &rows)
        : plot_bottom(plot_top + row_height * int(rows.size())) {
        fit_axis(rows);
        const int height = plot_bottom + axis_height;
        svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " << width << ' ' << height
            << "' width='" << width << "' font-family='sans-serif'>\n"
            << "<rect width='100%' height='100%' fill='white'/>\n";
        draw_heading(series);
        draw_axis();
        for (size_t i = 0; i < rows.size(); i++)
            draw_row(rows[i], plot_top + row_height * (double(i) + 0.65));
        svg << "</svg>\n";
    }

    std::string text() const {
        return svg.str();
    }

private:
    void fit_axis(const std::vector<ChartRow> &rows) {
        for (const ChartRow &row : rows)
            for (double time : row.microseconds) {
                low_power = std::min(low_power, int(std::floor(std::log10(time))));
                high_power = std::max(high_power, int(std::ceil(std::log10(time))));
            }
    }

    double x_of(double time) const {
        const double share = (std::log10(time) - low_power) / (high_power - low_power);
        return std::round(plot_left + share * (plot_right - plot_left));
    }

    void label(double x, double y, const std::string &words, const char *anchor, int size = 13,
               const char *color = "#222222") {
        svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' font-size='"
            << size << "' fill='" << color << "'>" << escape(words) << "</text>\n";
    }

    void line(double x1, double y1, double x2, double y2, const char *color) {
        svg << "<path d='M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "' stroke='" << color
            << "'/>\n";
    }

    void dot(double x, double y, size_t series) {
        svg << "<circle cx='" << x << "' cy='" << y << "' r='5' fill='" << colors[series]
            << "'/>\n";
    }

    void draw_heading(const std::vector<std::string> &series) {
        label(16, 28, "Microseconds for one character's step (less is better)", "start", 15);
        for (size_t i = 0; i < series.size(); i++) {
            const double x = legend_left + legend_spacing * double(i);
            dot(x, 23, i);
            label(x + 10, 28, series[i], "start");
        }
    }

    void draw_axis() {
        for (int power = low_power; power <= high_power; power++) {
            const double time = std::pow(10.0, power);
            line(x_of(time), plot_top, x_of(time), plot_bottom, "#dddddd");
            label(x_of(time), plot_bottom + 20, format_fixed(time, std::max(0, -power)), "middle");
        }
    }

    void draw_row(const ChartRow &row, double y) {
        label(plot_left - 14, y + 4, row.label, "end");
        line(plot_left, y, plot_right, y, "#eeeeee");
        for (size_t i = 0; i < row.microseconds.size(); i++) {
            const double time = row.microseconds[i];
            dot(x_of(time), y, i);
            label(x_of(time), y - 9, format_figure(time), "middle", 11, colors[i]);
        }
    }

    int plot_bottom;
    int low_power = 0, high_power = 1;
    std::ostringstream svg;
};

} // namespace

void write_chart(const std::string &path, const std::vector<std::string> &series,
                 const std::vector<ChartRow> &rows) {
    const std::string text = Chart(series, rows).text();
    output_file file{};
    problem error{};
    if (!output_file_open(&file, path.c_str(), &error))
        throw std::runtime_error(error.message);
    std::fputs(text.c_str(), file.stream);
    if (!output_file_finish(&file, &error))
        throw std::runtime_error(error.message);
}
