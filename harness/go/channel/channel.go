// Package channel is the private channel to the runner, as docs/harness.md describes it.
package channel

import (
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const (
	parcelFD, recordFD = 3, 4
	mostMessageBytes   = 2000
)

// Key is the run's secret. Proof is the one for a script's pass, and empty for unit tests.
var Key, Proof string

func init() {
	var parcel []byte
	for chunk := make([]byte, 4096); ; {
		size, err := syscall.Read(parcelFD, chunk)
		if err == syscall.EINTR {
			continue
		}
		if size <= 0 {
			break
		}
		parcel = append(parcel, chunk[:size]...)
	}
	for rest := string(parcel); rest != ""; {
		head, tail, _ := strings.Cut(rest, "\n")
		digits, name, _ := strings.Cut(head, " ")
		size, _ := strconv.Atoi(digits)
		if secret := map[string]*string{"key": &Key, "proof": &Proof}[name]; secret != nil {
			*secret = tail[:size]
		}
		rest = tail[size:]
	}
	Send("begin")
}

// Send writes one line.
func Send(line string) {
	for rest := []byte(line + "\n"); len(rest) > 0; {
		size, err := syscall.Write(recordFD, rest)
		if err == nil {
			rest = rest[size:]
		} else if err != syscall.EINTR {
			return
		}
	}
}

var escaper = strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`)

// Encode joins the parts of a record.
func Encode(parts ...string) string {
	for i, part := range parts {
		if len(part) > mostMessageBytes {
			part = part[:mostMessageBytes]
		}
		parts[i] = escaper.Replace(part)
	}
	return strings.Join(parts, "\t")
}

// EndScript reports on a script and exits.
func EndScript(word, message string) {
	secret := Key
	if word == "pass" {
		secret = Proof
	}
	Send(secret + "\t" + Encode(word, message))
	syscall.Exit(0)
}

// PanicSite names the line that panicked, when called while the panic is being recovered.
func PanicSite() string {
	for depth := 1; ; depth++ {
		_, file, line, found := runtime.Caller(depth)
		if !found {
			return ""
		}
		if _, name, own := strings.Cut(file, "/assay-box/"); own {
			return "\n" + name + ":" + strconv.Itoa(line)
		}
	}
}

// RunScript runs a script's main function. Such scripts assert by panicking.
func RunScript(main func()) {
	defer func() {
		switch cause := recover().(type) {
		case runtime.Error:
			EndScript("error", "panic: "+cause.Error()+PanicSite())
		case error:
			EndScript("fail", cause.Error()+PanicSite())
		case string:
			EndScript("fail", cause+PanicSite())
		default:
			EndScript("fail", "the script did not run to its end"+PanicSite())
		}
	}()
	main()
	EndScript("pass", "")
}
