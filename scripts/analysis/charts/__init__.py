"""Charts: what they hold, how they look, and the gnuplot that draws them."""
