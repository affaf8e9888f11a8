package child

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// groupUsage sums over a process group, by proc_pid_stat(5). Processes come and go while it reads, so it skips what fails.
func groupUsage(group int) (total Usage) {
	const (
		// The numbers of the fields, and of the first after the command's name.
		first, processGroup, userTime, childSystemTime, residentPages = 3, 5, 14, 17, 24
		tick                                                          = time.Second / 100
	)
	processes, _ := os.ReadDir("/proc")
	for _, process := range processes {
		if _, err := strconv.Atoi(process.Name()); err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + process.Name() + "/stat")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		field := func(number int) int64 {
			value, _ := strconv.ParseInt(fields[number-first], 10, 64)
			return value
		}
		if len(fields) <= residentPages-first || field(processGroup) != int64(group) {
			continue
		}
		for number := userTime; number <= childSystemTime; number++ {
			total.CPU += time.Duration(field(number)) * tick
		}
		total.Resident += field(residentPages) * int64(os.Getpagesize())
	}
	return total
}
