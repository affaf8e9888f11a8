package cli

import (
	"context"
	"os"
	"os/signal"
	"time"
)

// signalGrace is how long the answer has to get out before another signal kills
// the process. It is not zero, because programs such as timeout signal twice.
const signalGrace = time.Second

func notifySignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for known := range signalCauses() {
		signal.Notify(signals, known)
	}
	return signals
}

func cancelOnSignal(signals chan os.Signal, cancel context.CancelCauseFunc) {
	cancel(signalCauses()[<-signals])
	time.Sleep(signalGrace)
	signal.Stop(signals)
}
