# Written by radixlab. Edit it, then run in this folder:  gnuplot distributions-gpu.gp
# For another format:  gnuplot -e 'format="pdf"' distributions-gpu.gp
set encoding utf8
name = "distributions-gpu"
width = 920; height = 1658
heading = "GPU sorts by distribution"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[9] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached"]
array colours[9] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777"]
array markers[9] = [7, 5, 9, 11, 4, 12, 8, 2, 1]
legend_top = 1614; legend_columns = 6; legend_column = 134
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 770
caption = "2²⁶ u32 keys"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [3.43031:583.118]
set logscale x
set xtics ("5" 5, "10" 10, "20" 20, "50" 50, "100" 100, "200" 200, "500" 500)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 770
caption = "2²⁶ u64 keys"
machine = ""
first_block = 9
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.339157:390.311]
set logscale x
set xtics ("1" 1, "3" 3, "10" 10, "30" 30, "100" 100, "300" 300)
load "dots.gp"

left = 118; right = 438; top = 854; bottom = 1544
caption = "2²⁶ u32+u32 pairs"
machine = ""
first_block = 18
array series[4] = [6, 5, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [25.1725:402.983]
set logscale x
set xtics ("50" 50, "100" 100, "200" 200)
load "dots.gp"

left = 578; right = 898; top = 854; bottom = 1544
caption = "2²⁶ u64+u32 pairs"
machine = ""
first_block = 22
array series[4] = [6, 5, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [8.95904:300.728]
set logscale x
set xtics ("10" 10, "20" 20, "50" 50, "100" 100, "200" 200)
load "dots.gp"

unset multiplot
unset output
