# Written by radixlab. Edit it, then run in this folder:  gnuplot segments-gpu.gp
# For another format:  gnuplot -e 'format="pdf"' segments-gpu.gp
set encoding utf8
name = "segments-gpu"
width = 920; height = 652
heading = "GPU sorts by segment layout"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[4] = ["hybrid", "cub-segmented", "cub-segmented-radix", "cub-packed"]
array colours[4] = ["#d55e00", "#117733", "#aa4499", "#004488"]
array markers[4] = [7, 10, 14, 6]
legend_top = 630; legend_columns = 4; legend_column = 183
load "legend.gp"

left = 220; right = 898; top = 80; bottom = 560
caption = "f32+u32 pairs, gaussian"
machine = ""
first_block = 0
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[16] = ["rows-8 (n = 2²⁶)", "rows-32 (n = 2²⁶)", "rows-256 (n = 2²⁶)", "rows-1024 (n = 2²⁶)", "rows-4096 (n = 2²⁶)", "rows-16384 (n = 2²⁶)", "rows-128256 (n = 128,256)", "rows-128256 (n = 1,026,048)", "rows-128256 (n = 8,208,384)", "rows-131072 (n = 2²⁶)", "rows-1048576 (n = 2²⁶)", "rows-16777216 (n = 2²⁶)", "even-64 (n = 2²⁶)", "even-2048 (n = 2²⁶)", "lognormal (n = 2²⁶)", "power-law (n = 2²⁶)"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.112689:377.414]
set logscale x
set xtics ("0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2, "5" 5, "10" 10, "20" 20, "50" 50, "100" 100, "200" 200)
load "dots.gp"

unset multiplot
unset output
