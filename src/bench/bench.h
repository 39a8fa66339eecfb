#pragma once

/* `orbray bench`; argv[0] is "bench". Returns the exit status. */
int bench_main(int argc, char **argv);
