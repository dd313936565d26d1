# Written by radixlab. Edit it, then run in this folder:  gnuplot mirror-by-size.gp
# For another format:  gnuplot -e 'format="pdf"' mirror-by-size.gp
set encoding utf8
name = "mirror-by-size"
width = 920; height = 756
heading = "Mirroring against size"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[6] = ["reverse", "copy", "thrust-reverse", "thrust-gather", "sort-by-id", "serial-reverse"]
array colours[6] = ["#d55e00", "#777777", "#0072b2", "#56b4e9", "#009e73", "#999933"]
array markers[6] = [13, 4, 6, 8, 11, 3]
legend_top = 734; legend_columns = 6; legend_column = 136
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "8-byte records"
machine = ""
first_block = 0
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [4255.75]
joined = 1
x_label = "size (records)"; y_label = "read and written (GB/s)"
set xrange [106464:1.65241e+08]
set logscale x
set xtics ("2^{17}" 131072, "2^{18}" 262144, "2^{19}" 524288, "2^{20}" 1048576, "2^{21}" 2097152, "2^{22}" 4194304, "2^{23}" 8388608, "2^{24}" 16777216, "2^{25}" 33554432, "2^{26}" 67108864, "2^{27}" 134217728)
set yrange [0:4506.74]
unset logscale y
set ytics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000, "4000" 4000)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "16-byte records"
machine = ""
first_block = 6
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [4255.75]
joined = 1
x_label = "size (records)"; y_label = "read and written (GB/s)"
set xrange [53231.8:8.26207e+07]
set logscale x
set xtics ("2^{16}" 65536, "2^{17}" 131072, "2^{18}" 262144, "2^{19}" 524288, "2^{20}" 1048576, "2^{21}" 2097152, "2^{22}" 4194304, "2^{23}" 8388608, "2^{24}" 16777216, "2^{25}" 33554432, "2^{26}" 67108864)
set yrange [0:4505.45]
unset logscale y
set ytics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000, "4000" 4000)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "32-byte records"
machine = ""
first_block = 12
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [4255.75]
joined = 1
x_label = "size (records)"; y_label = "read and written (GB/s)"
set xrange [26615.9:4.13104e+07]
set logscale x
set xtics ("2^{15}" 32768, "2^{16}" 65536, "2^{17}" 131072, "2^{18}" 262144, "2^{19}" 524288, "2^{20}" 1048576, "2^{21}" 2097152, "2^{22}" 4194304, "2^{23}" 8388608, "2^{24}" 16777216, "2^{25}" 33554432)
set yrange [0:4503.16]
unset logscale y
set ytics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000, "4000" 4000)
load "lines.gp"

unset multiplot
unset output
