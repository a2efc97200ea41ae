# Writes the R files in this folder: Rscript make.R
d <- data.frame(
  y = c(1.234, NA, 4),
  n = c(1L, 2L, NA),
  dose = factor(c("low", NA, "high"), levels = c("low", "high")),
  text = c("\u00e9", "b", NA),
  day = as.Date("1970-01-03") + c(0, 1, NA),
  row.names = c("p", "q", "r")
)
v <- 1:3
m <- cbind(a = 1:2, b = 3:4)
saveRDS(d, "frame.rds", compress = FALSE)
save(v, d, m, file = "frames.rda", compress = "xz")
