# Written by radixlab. Edit it, then run in this folder:  gnuplot block-size.gp
# For another format:  gnuplot -e 'format="pdf"' block-size.gp
set encoding utf8
name = "block-size"
width = 920; height = 512
heading = "Throughput against block size"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[4] = ["hybrid", "onesweep", "bitwise", "naive"]
array colours[4] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00"]
array markers[4] = [7, 5, 9, 11]
legend_top = 490; legend_columns = 4; legend_column = 113
load "legend.gp"

left = 74; right = 898; top = 80; bottom = 420
caption = "2²⁶ u32 keys, uniform"
machine = ""
first_block = 0
array series[4] = [4, 3, 2, 1]
reference_count = 0
joined = 1
x_label = "block size (threads)"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [25.9921:1260.69]
set logscale x
set xtics ("32" 32, "64" 64, "128" 128, "256" 256, "512" 512, "1024" 1024)
set yrange [3.68565:96.6348]
set logscale y
set ytics ("5" 5, "7" 7, "10" 10, "15" 15, "20" 20, "30" 30, "50" 50, "70" 70)
load "lines.gp"

unset multiplot
unset output
