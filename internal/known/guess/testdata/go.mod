module example.com/guesses

go 1.25.0
