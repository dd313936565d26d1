# Written by radixlab. Edit it, then run in this folder:  gnuplot files.gp
# For another format:  gnuplot -e 'format="pdf"' files.gp
set encoding utf8
name = "files"
width = 920; height = 1176
heading = "Throughput on keys from files"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[14] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached", "parallel", "serial", "serial-decimal", "vqsort", "ips4o"]
array colours[14] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777", "#882255", "#999933", "#cc6677", "#117733", "#44aa99"]
array markers[14] = [7, 5, 9, 11, 4, 12, 8, 2, 1, 13, 15, 14, 6, 10]
legend_top = 1110; legend_columns = 6; legend_column = 141
load "legend.gp"

left = 176; right = 438; top = 80; bottom = 388
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, device"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "thrust-cached", "cub", "cub64", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [2.96095:50.1878]
set logscale x
set xtics ("5" 5, "10" 10, "20" 20, "50" 50)
load "dots.gp"

left = 636; right = 898; top = 80; bottom = 388
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, call"
machine = ""
first_block = 9
array series[14] = [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[14] = ["hybrid", "onesweep", "cub", "thrust-cached", "cub64", "cub-merge", "thrust", "bitwise", "naive", "parallel on 16 threads", "ips4o on 16 threads", "vqsort", "serial", "serial-decimal"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.00816059:60.3194]
set logscale x
set xtics ("0.01" 0.01, "0.1" 0.1, "1" 1, "10" 10)
load "dots.gp"

left = 176; right = 438; top = 472; bottom = 670
caption = "ecoli-16mers.npy, 4,938,905 u32 keys, transfer"
machine = ""
first_block = 23
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "thrust-cached", "cub64", "cub", "cub-merge", "thrust", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [1.32772:8.77979]
set logscale x
set xtics ("2" 2, "5" 5)
load "dots.gp"

left = 636; right = 898; top = 472; bottom = 670
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, device"
machine = ""
first_block = 32
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "cub", "cub64", "thrust-cached", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.377048:38.5483]
set logscale x
set xtics ("1" 1, "3" 3, "10" 10, "30" 30)
load "dots.gp"

left = 176; right = 438; top = 754; bottom = 1040
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, call"
machine = ""
first_block = 41
array series[13] = [14, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[13] = ["hybrid", "onesweep", "cub", "cub64", "thrust-cached", "cub-merge", "thrust", "bitwise", "parallel on 16 threads", "naive", "ips4o on 16 threads", "vqsort", "serial"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.00692532:43.102]
set logscale x
set xtics ("0.01" 0.01, "0.1" 0.1, "1" 1, "10" 10)
load "dots.gp"

left = 636; right = 898; top = 754; bottom = 1040
caption = "ecoli-31mers.npy, 4,938,890 u64 keys, transfer"
machine = ""
first_block = 54
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[9] = ["hybrid", "onesweep", "cub64", "thrust-cached", "cub", "thrust", "cub-merge", "bitwise", "naive"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.361353:3.13687]
set logscale x
set xtics ("0.5" 0.5, "1" 1, "2" 2)
load "dots.gp"

unset multiplot
unset output
