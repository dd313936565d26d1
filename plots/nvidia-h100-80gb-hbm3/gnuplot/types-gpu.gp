# Written by radixlab. Edit it, then run in this folder:  gnuplot types-gpu.gp
# For another format:  gnuplot -e 'format="pdf"' types-gpu.gp
set encoding utf8
name = "types-gpu"
width = 920; height = 524
heading = "GPU sorts by key and value type"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[9] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached"]
array colours[9] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777"]
array markers[9] = [7, 5, 9, 11, 4, 12, 8, 2, 1]
legend_top = 480; legend_columns = 6; legend_column = 134
load "legend.gp"

left = 176; right = 898; top = 80; bottom = 410
caption = "2²⁸ keys, uniform"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[11] = ["u32 keys", "u64 keys", "f32 keys", "f64 keys", "i32 keys", "i64 keys", "u32+u32 pairs", "u64+u32 pairs", "u32+u64 pairs", "u64+u64 pairs", "u32 keys, descending"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [3.83241:107.106]
set logscale x
set xtics ("5" 5, "7" 7, "10" 10, "15" 15, "20" 20, "30" 30, "50" 50, "70" 70, "100" 100)
load "dots.gp"

unset multiplot
unset output
