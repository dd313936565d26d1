/* cmocka, after the headers that it needs. */
#ifndef RADIXLAB_TESTS_RUN_UNIT_H
#define RADIXLAB_TESTS_RUN_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
