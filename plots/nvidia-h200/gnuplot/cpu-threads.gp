# Written by radixlab. Edit it, then run in this folder:  gnuplot cpu-threads.gp
# For another format:  gnuplot -e 'format="pdf"' cpu-threads.gp
set encoding utf8
name = "cpu-threads"
width = 920; height = 778
heading = "Throughput against thread count"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[6] = ["parallel", "serial", "serial-decimal", "vqsort (unstable)", "ips4o (unstable)", "qsort (unstable)"]
array colours[6] = ["#882255", "#999933", "#cc6677", "#117733", "#44aa99", "#aa4499"]
array markers[6] = [13, 15, 14, 6, 10, 3]
legend_top = 734; legend_columns = 5; legend_column = 156
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "2²³ u32 keys, uniform"
machine = ""
first_block = 0
array series[4] = [5, 4, 2, 1]
reference_count = 0
joined = 1
x_label = "threads"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [0.812252:19.6983]
set logscale x
set xtics ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set yrange [0.0137352:1.94492]
set logscale y
set ytics ("0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "2²³ u64 keys, uniform"
machine = ""
first_block = 4
array series[4] = [5, 4, 2, 1]
reference_count = 0
joined = 1
x_label = "threads"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [0.812252:19.6983]
set logscale x
set xtics ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set yrange [0.00734297:1.56211]
set logscale y
set ytics ("0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "2¹² u32 keys, uniform"
machine = ""
first_block = 8
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 0
joined = 1
x_label = "threads"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [0.812252:19.6983]
set logscale x
set xtics ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set yrange [0.00824821:0.374911]
set logscale y
set ytics ("0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2)
load "lines.gp"

left = 534; right = 898; top = 414; bottom = 664
caption = "2¹² u64 keys, uniform"
machine = ""
first_block = 14
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 0
joined = 1
x_label = "threads"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [0.812252:19.6983]
set logscale x
set xtics ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set yrange [0.00474333:0.205365]
set logscale y
set ytics ("0.005" 0.005, "0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2)
load "lines.gp"

unset multiplot
unset output
