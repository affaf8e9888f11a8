module github.com/fathom/fathom

go 1.26
