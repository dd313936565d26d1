# Written by radixlab. Edit it, then run in this folder:  gnuplot headline.gp
# For another format:  gnuplot -e 'format="pdf"' headline.gp
set encoding utf8
name = "headline"
width = 920; height = 512
heading = "Speed-up over the fastest CUB 3.5.0 sort on the 12 workloads"
subheading = "The mean, in a band from worst to best. NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["hybrid"]
array colours[1] = ["#d55e00"]
array markers[1] = [7]
legend_top = 490; legend_columns = 1; legend_column = 86
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 420
caption = "4-byte keys"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
figures = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [1782.89:3.08351e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{27}" 134217728)
set yrange [0.918972:5.89732]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3, "5" 5)
load "band.gp"

left = 534; right = 898; top = 80; bottom = 420
caption = "8-byte keys"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
figures = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [1782.89:3.08351e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{27}" 134217728)
set yrange [0.918972:5.89732]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3, "5" 5)
load "band.gp"

unset multiplot
unset output
