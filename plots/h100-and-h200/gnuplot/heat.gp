# A panel of shaded cells, each with its figure and interval. Needs what panel.gp does, and: y_label, rows,
# columns, first_block.
load "panel.gp"
unset tics
unset grid
unset border
set xrange [0.5:|columns| + 0.5]
set yrange [0.5:|rows| + 0.5]
set label y_label at screen across(left - 58), graph 0.5 center rotate by 90 noenhanced textcolor rgb faint
do for [i = 1:|rows|] {
  set label rows[i] at screen across(left - 8), first i right noenhanced textcolor rgb ink
}
do for [i = 1:|columns|] {
  set label columns[i] at first i, screen down(bottom + 14) center noenhanced textcolor rgb ink
}

# One hue from light to dark reads the same to everyone, and in grey.
array shades[9] = [0xf7fbff, 0xdeebf7, 0xc6dbef, 0xb0d2e8, 0x9ecae1, 0x7db8da, 0x2171b5, 0x08519c, 0x08306b]
legible(shade) = shade > 6 ? 0xffffff : 0x000000

plot data index first_block using 1:2:(0.48):(0.47):(shades[int($3)]) \
       with boxxyerror fillstyle solid noborder linecolor rgb variable, \
     data index first_block using 1:($2 + 0.17):(strcol(4)):(legible($3)) with labels noenhanced textcolor rgb variable, \
     data index first_block using 1:($2 - 0.2):(strcol(5)):(legible($3)) \
       with labels noenhanced font face.",10" textcolor rgb variable
unset label
