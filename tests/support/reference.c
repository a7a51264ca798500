#include "support/reference.h"

static double point_to_segment(amble_vec3 point, amble_vec3 a, amble_vec3 b) {
    amble_vec3 span = minus(b, a);
    double share = dot(span, span) > 0 ? dot(minus(point, a), span) / dot(span, span) : 0;
    return distance(point, share <= 0 ? a : along(a, span, share < 1 ? share : 1));
}

static double least(double a, double b) {
    return a < b ? a : b;
}

double segment_to_segment(amble_vec3 a, amble_vec3 b, amble_vec3 c, amble_vec3 d) {
    double best = least(least(point_to_segment(a, c, d), point_to_segment(b, c, d)),
                        least(point_to_segment(c, a, b), point_to_segment(d, a, b)));
    amble_vec3 across = cross(minus(b, a), minus(d, c));
    if (dot(across, across) > 0) {
        double share = dot(cross(minus(c, a), minus(d, c)), across) / dot(across, across);
        if (share > 0 && share < 1) {
            best = least(best, point_to_segment(along(a, minus(b, a), share), c, d));
        }
    }
    return best;
}

static amble_vec3 normal_of(const triangle *face) {
    const amble_vec3 *corner = face->corners;
    amble_vec3 area = cross(minus(corner[1], corner[0]), minus(corner[2], corner[0]));
    return dot(area, area) > 1e-26 ? unit(area) : ZERO;
}

static bool lies_over(amble_vec3 point, const triangle *face, amble_vec3 normal) {
    for (int i = 0; i < 3; i++) {
        amble_vec3 edge = minus(face->corners[(i + 1) % 3], face->corners[i]);
        if (dot(cross(edge, minus(point, face->corners[i])), normal) < 0) {
            return false;
        }
    }
    return dot(normal, normal) > 0;
}

double segment_to_triangle(amble_vec3 a, amble_vec3 b, const triangle *face) {
    amble_vec3 normal = normal_of(face);
    double height_a = dot(minus(a, face->corners[0]), normal);
    double height_b = dot(minus(b, face->corners[0]), normal);
    if (height_a * height_b < 0 &&
        lies_over(along(a, minus(b, a), height_a / (height_a - height_b)), face, normal)) {
        return 0;
    }
    double best = lies_over(a, face, normal) ? fabs(height_a) : INFINITY;
    if (lies_over(b, face, normal)) {
        best = least(best, fabs(height_b));
    }
    for (int i = 0; i < 3; i++) {
        best = least(best, segment_to_segment(a, b, face->corners[i], face->corners[(i + 1) % 3]));
    }
    return best;
}

static bool apart_on_axis(double a, double b, double p, double q, double r, double reach) {
    return least(a, b) + least(-p, least(-q, -r)) > reach ||
           least(p, least(q, r)) + least(-a, -b) > reach;
}

static bool out_of_reach(amble_vec3 a, amble_vec3 b, const triangle *face, double reach) {
    const amble_vec3 *c = face->corners;
    return apart_on_axis(a.y, b.y, c[0].y, c[1].y, c[2].y, reach) ||
           apart_on_axis(a.x, b.x, c[0].x, c[1].x, c[2].x, reach) ||
           apart_on_axis(a.z, b.z, c[0].z, c[1].z, c[2].z, reach);
}

static bool encloses(const figure *shape, amble_vec3 point) {
    for (int i = 0; i < shape->count; i++) {
        const amble_vec3 *c = shape->triangles[i].corners;
        if (dot(minus(point, c[0]), cross(minus(c[1], c[0]), minus(c[2], c[0]))) >= 0) {
            return false;
        }
    }
    return true;
}

double segment_to_figure(amble_vec3 a, amble_vec3 b, const figure *shape, double reach) {
    if (shape->filled && encloses(shape, a)) {
        return -shape->margin;
    }
    double best = reach + shape->margin;
    for (int i = 0; i < shape->count; i++) {
        if (!out_of_reach(a, b, &shape->triangles[i], best)) {
            best = least(best, segment_to_triangle(a, b, &shape->triangles[i]));
        }
    }
    return best - shape->margin;
}

amble_vec3 figure_extent(const figure *shape) {
    amble_vec3 extent = ZERO;
    for (int i = 0; i < 3 * shape->count; i++) {
        amble_vec3 corner = shape->triangles[i / 3].corners[i % 3];
        extent = vec(fmax(extent.x, fabs(corner.x)), fmax(extent.y, fabs(corner.y)),
                     fmax(extent.z, fabs(corner.z)));
    }
    return along(extent, vec(1, 1, 1), shape->margin);
}

void box_corners(amble_vec3 size, amble_vec3 corners[8]) {
    for (unsigned i = 0; i < 8; i++) {
        corners[i] = vec(size.x * (i & 1U ? 0.5 : -0.5), size.y * (i & 2U ? 0.5 : -0.5),
                         size.z * (i & 4U ? 0.5 : -0.5));
    }
}

void box_triangles(amble_vec3 size, triangle faces[12]) {
    static const int indices[12][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
                                       {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                       {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    amble_vec3 corners[8];
    box_corners(size, corners);
    for (int i = 0; i < 12; i++) {
        for (int k = 0; k < 3; k++) {
            faces[i].corners[k] = corners[indices[i][k]];
        }
    }
}

static bool is_hull_face(const triangle *face, const amble_vec3 *points, int count) {
    amble_vec3 normal = normal_of(face);
    for (int i = 0; i < count; i++) {
        if (dot(minus(points[i], face->corners[0]), normal) > 1e-9) {
            return false;
        }
    }
    return dot(normal, normal) > 0;
}

int hull_triangles(const amble_vec3 *points, int count, triangle *faces) {
    int found = 0;
    triangle longest = {{points[0], points[0], points[0]}};
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            if (distance(points[i], points[j]) > distance(longest.corners[0], longest.corners[1])) {
                longest = (triangle){{points[i], points[j], points[j]}};
            }
            for (int k = i + 1; k < count; k++) {
                faces[found] = (triangle){{points[i], points[j], points[k]}};
                found += is_hull_face(&faces[found], points, count);
            }
        }
    }
    if (found == 0) { /* the points lie on a line */
        faces[found++] = longest;
    }
    return found;
}

enum { PRISM_SIDES = 96, MOST_CORNERS = PRISM_SIDES + 8 };

/* Keeps the part of a polygon that lies behind a plane, and returns its count of corners. */
static int clip_polygon(amble_vec3 *corners, int count, amble_vec3 normal, double offset) {
    amble_vec3 kept[MOST_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= MOST_CORNERS; i++) {
        amble_vec3 next = corners[(i + 1) % count];
        double here = dot(corners[i], normal) - offset;
        double there = dot(next, normal) - offset;
        if (here <= 0) {
            kept[kept_count++] = corners[i];
        }
        if ((here <= 0) != (there <= 0)) {
            kept[kept_count++] = along(corners[i], minus(next, corners[i]), here / (here - there));
        }
    }
    for (int i = 0; i < kept_count; i++) {
        corners[i] = kept[i];
    }
    return kept_count;
}

static bool prism_meets_triangle(const prism *solid, const triangle *face) {
    amble_vec3 corners[MOST_CORNERS] = {face->corners[0], face->corners[1], face->corners[2]};
    int count = clip_polygon(corners, 3, AXIS_Y, solid->half_height);
    count = clip_polygon(corners, count, vec(0, -1, 0), solid->half_height);
    int sides = solid->round ? PRISM_SIDES : 4;
    double inset = solid->round ? cos(radians(180.0 / sides)) : 1;
    /* By quarters first, which drops most triangles at once. */
    for (int i = 0; i < sides && count > 0; i++) {
        int quarter = i % 4;
        int within = i / 4;
        double angle = radians(90.0 * quarter + 360.0 * within / sides);
        count = clip_polygon(corners, count, vec(cos(angle), 0, sin(angle)), solid->radius * inset);
    }
    return count > 0;
}

/* The distance is convex along the segment. */
static double prism_to_segment(const prism *solid, amble_vec3 a, amble_vec3 b) {
    double ends[2] = {0, 1};
    double distances[2] = {0, 0};
    for (int step = 0; step < 50; step++) {
        double thirds[2] = {(2 * ends[0] + ends[1]) / 3, (ends[0] + 2 * ends[1]) / 3};
        for (int i = 0; i < 2; i++) {
            amble_vec3 p = along(a, minus(b, a), thirds[i]);
            double aside = solid->round ? fmax(hypot(p.x, p.z) - solid->radius, 0)
                                        : hypot(fmax(fabs(p.x) - solid->radius, 0),
                                                fmax(fabs(p.z) - solid->radius, 0));
            distances[i] = hypot(aside, fmax(fabs(p.y) - solid->half_height, 0));
        }
        int worse = distances[1] > distances[0];
        ends[worse] = thirds[worse];
    }
    return distances[0];
}

bool prism_meets_figure(const prism *solid, const figure *shape) {
    for (int i = 0; i < shape->count; i++) {
        triangle face;
        for (int k = 0; k < 3; k++) {
            face.corners[k] = into_frame(solid->pose, shape->triangles[i].corners[k]);
        }
        bool met = prism_meets_triangle(solid, &face);
        for (int k = 0; k < 3 && shape->margin > 0; k++) {
            met |=
                prism_to_segment(solid, face.corners[k], face.corners[(k + 1) % 3]) < shape->margin;
        }
        if (met) {
            return true;
        }
    }
    return false;
}
