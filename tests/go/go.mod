module example.test/pinned

go 1.26
