// The argument picks what it does.
package main

import (
	"context"
	secure "crypto/rand"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

func draw() string {
	bytes := make([]byte, 8)
	secure.Read(bytes)
	return fmt.Sprintf("%x %x", bytes, rand.Uint64())
}

func goroutines() {
	drawn := make([]string, 32)
	var all sync.WaitGroup
	for i := range drawn {
		all.Add(1)
		go func() {
			defer all.Done()
			for range 20 {
				drawn[i] = draw()
				time.Sleep(10 * time.Microsecond)
			}
			runtime.GC()
		}()
	}
	all.Wait()
	for _, line := range drawn {
		fmt.Println(line)
	}
}

func timers() {
	show := func() { fmt.Println(time.Now().UTC().Format("05.000")) }
	go time.Sleep(1<<63 - 1)
	time.AfterFunc(1<<63-1, show)
	time.Sleep(37 * time.Millisecond)
	show()
	limited, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	<-limited.Done()
	show()
	exec.Command("sleep", "0.1").Run()
	show()
}

// Sets a timer for a date 50 ms ahead, and prints how long the wall clock says that took.
func waitOnTimerDescriptor() {
	const absolute = 1
	start := time.Now()
	fd, _, _ := syscall.Syscall(syscall.SYS_TIMERFD_CREATE, 0, 0, 0)
	setting := [2]syscall.Timespec{1: syscall.NsecToTimespec(start.UnixNano() + 50e6)}
	syscall.Syscall6(syscall.SYS_TIMERFD_SETTIME, fd, absolute, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	syscall.Read(int(fd), make([]byte, 8))
	fmt.Println((time.Now().UnixNano() - start.UnixNano()) / 1e6)
}

func main() {
	switch os.Args[1] {
	case "goroutines":
		goroutines()
	case "timers":
		timers()
	case "deadline":
		waitOnTimerDescriptor()
	case "start":
		for range 2 {
			output, _ := exec.Command(os.Args[2], os.Args[3:]...).Output()
			fmt.Print(string(output))
		}
	case "contact":
		fmt.Println(draw())
		net.Dial("udp", os.Args[2])
		fmt.Println(draw())
	case "midnight":
		if time.Now().Day() != time.Now().Day() {
			os.Exit(1)
		}
	}
}
