module example.com/known

go 1.25.0
