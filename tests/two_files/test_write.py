"""Files whose own names clash must behave, once joined, as they do when compiled apart."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PUBLIC = "int amble_a(void);\nint amble_b(void);\n"
MAIN = '#include "amble.h"\n#include <stdio.h>\nint main(void) { printf("%d %d", amble_a(), amble_b()); }'


def run_joined(files):
    """What amble_a and amble_b return."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, text in {"public/amble.h": PUBLIC, "main.c": MAIN, **files}.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text + "\n")
        sources = [name for name in files if name.endswith(".c")]
        for command in (
            [sys.executable, "-B", CHECKOUT / "scripts/two_files/write.py", "--output", ".",
             "--title", "Test", "--license", CHECKOUT / "LICENSE", "--header", "public/amble.h",
             "--include", ".", "--sources", *sources],
            [os.environ.get("CC", "cc"), "-std=c17", "-pedantic", "-Wall", "-Wshadow", "-Werror",
             "amble.c", "main.c", "-o", "game"],
        ):
            subprocess.run(command, cwd=root, check=True)
        return tuple(map(int, subprocess.check_output([root / "game"]).split()))


def twins(text):
    """Two sources of one text, in which $N is 1 and 2, and $F the function to define."""
    return {
        f"{name}/same.c": text.replace("$N", str(number)).replace("$F", f"amble_{name}")
        for number, name in ((1, "a"), (2, "b"))
    }


class Joining(unittest.TestCase):
    def test_every_kind_of_name_may_clash(self):
        files = twins("""
#define SCALE $N
enum { FIRST = $N, SECOND };
typedef struct pair { int value[SECOND]; } pair;
typedef int (*getter)(const pair *);
static const int table[] = {0, $N}, extra = $N;
static int get(const pair *from);
static int get(const pair *from) { return from->value[0]; }
int $F(void) {
    getter call = get;
    return call(&(pair){{table[1] * SCALE}}) + 10 * extra + 100 * SECOND;
}""")
        self.assertEqual(run_joined(files), (211, 324))

    def test_members_and_quoted_parameters_keep_their_names(self):
        files = twins("""
#include "shared.h"
struct own { int size; };
static int size(void) { return $N; }
static int quote(int size) { return size * LENGTH_OF(size); }
int $F(void) {
    const calls table = {.size = size};
    return quote(table.size()) + (struct own){.size = 10}.size + (int)offsetof(calls, size);
}""")
        files["shared.h"] = """#include <stddef.h>
#define LENGTH_OF(name) (int)(sizeof #name - 1)
typedef struct calls { int (*size)(void); } calls;"""
        self.assertEqual(run_joined(files), (14, 18))

    def test_headers_that_never_meet_may_clash(self):
        files = {
            "one.h": "#ifndef ONE\n#define ONE\nstatic inline int get(void) { return 1; }\n#endif",
            "two.h": "static inline int get(void) { return 2; }",
            "above.h": '#include "two.h"\n#define TWICE (2 * get())',
            "a.c": '#include "one.h"\nint amble_a(void) { return get(); }',
            "b.c": '#include "above.h"\nint amble_b(void) { return TWICE; }',
        }
        self.assertEqual(run_joined(files), (1, 4))

    def test_a_header_written_over_a_type_is_repeated(self):
        files = twins('#include "width$N.h"\n#include "body.h"\nint $F(void) { return measure(); }')
        files["width1.h"] = "typedef char lane[1];"
        files["width2.h"] = "typedef char lane[8];"
        files["body.h"] = "static int measure(void) { return (int)sizeof(lane); }"
        self.assertEqual(run_joined(files), (1, 8))

    def test_a_header_first_met_under_a_false_condition_is_not_lost(self):
        files = {
            "shared.h": "enum { VALUE = 7 };",
            "a.c": '#if 0\n#include "shared.h"\n#endif\nint amble_a(void) { return 0; }',
            "b.c": '#include "shared.h"\nint amble_b(void) { return VALUE; }',
        }
        self.assertEqual(run_joined(files), (0, 7))

    def test_an_opaque_type_stays_one_type(self):
        files = {
            "cell.h": "typedef struct cell cell;\nint amble_read(const cell *from);",
            "a.c": "typedef int cell;\nint amble_a(void) { return (cell)3.5; }",
            "b.c": """#include "cell.h"
struct cell { int value; };
int amble_read(const cell *from) { return from->value; }
int amble_b(void) { return amble_read(&(cell){5}); }""",
        }
        self.assertEqual(run_joined(files), (3, 5))


if __name__ == "__main__":
    unittest.main()
