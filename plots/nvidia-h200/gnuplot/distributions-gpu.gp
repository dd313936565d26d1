# Written by radixlab. Edit it, then run in this folder:  gnuplot distributions-gpu.gp
# For another format:  gnuplot -e 'format="pdf"' distributions-gpu.gp
set encoding utf8
name = "distributions-gpu"
width = 920; height = 1636
heading = "GPU sorts by distribution"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[4] = ["hybrid", "onesweep", "cub", "cub64"]
array colours[4] = ["#d55e00", "#009e73", "#56b4e9", "#0072b2"]
array markers[4] = [7, 5, 4, 12]
legend_top = 1614; legend_columns = 4; legend_column = 113
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 770
caption = "2²⁶ u32 keys"
machine = ""
first_block = 0
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [35.3342:430.316]
set logscale x
set xtics ("50" 50, "100" 100, "200" 200)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 770
caption = "2²⁶ u64 keys"
machine = ""
first_block = 4
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [13.5721:272.201]
set logscale x
set xtics ("20" 20, "50" 50, "100" 100, "200" 200)
load "dots.gp"

left = 118; right = 438; top = 854; bottom = 1544
caption = "2²⁶ u32+u32 pairs"
machine = ""
first_block = 8
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [26.7673:366.111]
set logscale x
set xtics ("50" 50, "100" 100, "200" 200)
load "dots.gp"

left = 578; right = 898; top = 854; bottom = 1544
caption = "2²⁶ u64+u32 pairs"
machine = ""
first_block = 12
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[23] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat", "half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [11.2447:242.138]
set logscale x
set xtics ("20" 20, "50" 50, "100" 100, "200" 200)
load "dots.gp"

unset multiplot
unset output
