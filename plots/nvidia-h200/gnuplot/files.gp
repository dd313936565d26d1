# Written by radixlab. Edit it, then run in this folder:  gnuplot files.gp
# For another format:  gnuplot -e 'format="pdf"' files.gp
set encoding utf8
name = "files"
width = 920; height = 2066
heading = "Throughput on keys from files"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[15] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached", "parallel", "serial", "serial-decimal", "vqsort (unstable)", "ips4o (unstable)", "qsort (unstable)"]
array colours[15] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777", "#882255", "#999933", "#cc6677", "#117733", "#44aa99", "#aa4499"]
array markers[15] = [7, 5, 9, 11, 4, 12, 8, 2, 1, 13, 15, 14, 6, 10, 3]
legend_top = 2000; legend_columns = 5; legend_column = 156
load "legend.gp"

left = 232; right = 898; top = 80; bottom = 278
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, device"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["onesweep", "hybrid", "thrust-cached", "cub64", "cub", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [3.5528:46.062]
set logscale x
set xtics ("5" 5, "7" 7, "10" 10, "15" 15, "20" 20, "30" 30)
load "dots.gp"

left = 232; right = 898; top = 362; bottom = 670
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, call"
machine = ""
first_block = 9
array series[14] = [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[14] = ["hybrid", "onesweep", "cub64", "thrust-cached", "cub", "thrust", "cub-merge", "bitwise", "naive", "parallel on 16 threads", "ips4o (unstable) on 16 threads", "vqsort (unstable)", "serial", "serial-decimal"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.00740244:57.6783]
set logscale x
set xtics ("0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2, "5" 5, "10" 10, "20" 20, "50" 50)
load "dots.gp"

left = 232; right = 898; top = 754; bottom = 952
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, transfer"
machine = ""
first_block = 23
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["onesweep", "hybrid", "thrust-cached", "cub64", "cub", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [1.56646:9.34012]
set logscale x
set xtics ("2" 2, "3" 3, "5" 5, "7" 7)
load "dots.gp"

left = 232; right = 898; top = 1036; bottom = 1234
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, device"
machine = ""
first_block = 32
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "cub64", "thrust-cached", "cub", "cub-merge", "thrust", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.496788:33.9168]
set logscale x
set xtics ("0.5" 0.5, "0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3, "5" 5, "7" 7, "10" 10, "15" 15, "20" 20, "30" 30)
load "dots.gp"

left = 232; right = 898; top = 1318; bottom = 1648
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, call"
machine = ""
first_block = 41
array series[15] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[15] = ["hybrid", "onesweep", "cub64", "cub", "thrust-cached", "cub-merge", "thrust", "bitwise", "parallel on 16 threads", "naive", "ips4o (unstable) on 16 threads", "vqsort (unstable)", "serial", "qsort (unstable)", "serial-decimal"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.00262334:37.2784]
set logscale x
set xtics ("0.005" 0.005, "0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2, "5" 5, "10" 10, "20" 20)
load "dots.gp"

left = 232; right = 898; top = 1732; bottom = 1930
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, transfer"
machine = ""
first_block = 56
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "cub64", "cub", "thrust-cached", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.466957:3.24601]
set logscale x
set xtics ("0.5" 0.5, "0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "dots.gp"

unset multiplot
unset output
