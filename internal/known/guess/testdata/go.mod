module example.com/guesses

go 1.25.0

require example.com/lib v1.0.0

replace example.com/lib => ./lib
