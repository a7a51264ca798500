/* Pictures, and files that are whole or absent. */
#include <cairo.h>

#include "harness.h"

static void write_scene(int seconds) {
    write_json("scene.json",
               "{'seconds':%d,'bodies':[" FLOOR "],'characters':[{'position':[0,0,0],"
               "'input':[{'move':[4,0,0]},{'at':0.5,'jump':true},{'at':2,'move':[0,0,0]}]}]}",
               seconds);
    assert_int_equal(shell("rm -rf out; mkdir out; echo old >out/file").status, 0);
}

static void assert_untouched(void) {
    assert_string_equal(shell("ls -A out; cat out/file").out, "file\nold\n");
}

/* Above the key, which shows every colour. */
static int count_pixels(const char *path, uint32_t color) {
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(image);
    const int height = cairo_image_surface_get_height(image);
    int count = 0;
    for (int i = 0; i < cairo_image_surface_get_width(image) * (height - 52); i++) {
        count += (pixels[i] & 0xffffffU) == color;
    }
    cairo_surface_destroy(image);
    return count;
}

static void a_run_is_drawn_in_the_colours_of_its_ground_states(void **state) {
    (void)state;
    write_scene(2);
    assert_int_equal(shell("amble run scene.json --picture run.png").status, 0);
    assert_true(count_pixels("run.png", 0x12925a) > 200);   /* stable */
    assert_true(count_pixels("run.png", 0x2563eb) > 200);   /* air */
    assert_int_equal(count_pixels("run.png", 0xea7a0c), 0); /* sliding */
}

static void a_name_that_is_not_utf8_is_still_drawn(void **state) {
    (void)state;
    write_scene(2);
    assert_int_equal(
        shell("cp scene.json caf\xe9.json; amble run caf*.json --picture run.png").status, 0);
    assert_true(count_pixels("run.png", 0x1d2433) > 50); /* the heading's ink */
}

static void a_map_marks_the_falls(void **state) {
    (void)state;
    write_text("raft.obj", "v 0 0 0\nv 0 0 4\nv 9 0 4\nv 9 0 0\nf 1 2 3 4\n");
    assert_int_equal(
        shell("amble roam raft.obj --characters 9 --seconds 5 --picture map.png").status, 0);
    assert_true(count_pixels("map.png", 0xf08a0c) > 50);    /* fell out */
    assert_int_equal(count_pixels("map.png", 0xe11d2e), 0); /* overlap */
}

static void a_failed_write_leaves_the_old_file(void **state) {
    (void)state;
    write_scene(20);
    assert_refused(shell("ulimit -f 8; amble run scene.json --trace out/file"),
                   "out/file: cannot write");
    assert_untouched();
    assert_refused(shell("ulimit -f 8; amble run scene.json --picture out/file"), "cannot write");
    assert_untouched();
    assert_refused(shell("amble run scene.json --picture out/new --trace gone/file"), "gone/file");
    assert_untouched();
    assert_refused(shell("amble run scene.json --trace out"), "directory");
    assert_refused(shell("amble run scene.json --trace ./scene.json"), "would replace");
    assert_refused(shell("amble run scene.json >&-"), "standard output");
}

static void an_interrupted_write_leaves_the_old_file(void **state) {
    (void)state;
    write_scene(160000);
    const outcome result =
        shell("amble run scene.json --trace out/file & "
              "while kill -0 $! && [ -z \"$(find out -size +9)\" ]; do sleep 0.01; done; "
              "kill $!; wait $!");
    assert_int_equal(result.status, 128 + 15);
    assert_untouched();
}

static void a_finished_write_follows_links_and_keeps_permissions(void **state) {
    (void)state;
    write_scene(0);
    const outcome result = shell("chmod 640 out/file; ln -sf out/file link; "
                                 "amble run scene.json --trace link >/dev/null; "
                                 "ls -A out; ls -l out/file | cut -c1-10; cut -c1-4 out/file");
    assert_string_equal(result.out, "file\n-rw-r-----\ntick\n0,ch\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_drawn_in_the_colours_of_its_ground_states),
        cmocka_unit_test(a_name_that_is_not_utf8_is_still_drawn),
        cmocka_unit_test(a_map_marks_the_falls),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(an_interrupted_write_leaves_the_old_file),
        cmocka_unit_test(a_finished_write_follows_links_and_keeps_permissions),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
