/* Checks of our own invariants. Only a build with AMBLE_ASSERTIONS has them; bad input is never
 * one. */
#ifndef AMBLE_BASE_ASSERT_H
#define AMBLE_BASE_ASSERT_H

#ifdef AMBLE_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(condition))
#endif

#endif
