# A panel with a row for each name, and values with their intervals along it. Needs what panel.gp does, and:
# rows, references, reference_count, first_block, and series, which gives the legend entry of each data block.
load "panel.gp"
set yrange [|rows| + 0.5:0.5]
unset ytics
do for [i = 1:|rows|] {
  set label rows[i] at screen across(left - 8), first i right noenhanced textcolor rgb ink
  set arrow from graph 0, first i - 0.5 to graph 1, first i - 0.5 nohead back linewidth 0.6 linecolor rgb "#e1e4e8"
}
do for [i = 1:reference_count] {
  set arrow from first references[i], graph 0 to first references[i], graph 1 nohead dashtype 2 linecolor rgb ink
}

plot for [i = 1:|series|] data index first_block + i - 1 using 3:1:($4 - $3):(0) \
       with vectors nohead linewidth 1.2 linecolor rgb colours[series[i]], \
     for [i = 1:|series|] data index first_block + i - 1 using 2:1 \
       with points pointtype markers[series[i]] linewidth 1.2 linecolor rgb colours[series[i]]
unset label
unset arrow
