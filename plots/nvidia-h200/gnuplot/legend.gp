# One legend under all the panels. Needs: names, colours, markers, legend_top, legend_columns, legend_column.
do for [i = 1:|names|] {
  x = (width - legend_columns*legend_column)/2 + 22 + ((i - 1) % legend_columns)*legend_column
  y = legend_top + ((i - 1)/legend_columns)*22
  set label "" at screen across(x), screen down(y) point pointtype markers[i] linewidth 1.5 linecolor rgb colours[i]
  set label names[i] at screen across(x + 11), screen down(y) noenhanced textcolor rgb ink
}
