package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"porthole/journeys/replay"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Out       string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

// JUnit writes a test case for each journey.
func JUnit(w io.Writer, results []replay.Result) error {
	tally := Count(results)
	suites := junitSuites{junitCounts: junitCounts{"journeys", len(results), tally.Failed, tally.Errors, seconds(tally.Ms)}}
	suites.Suite.junitCounts = suites.junitCounts
	for _, r := range results {
		c := junitCase{Name: r.Title(), Classname: "journeys", File: r.File, Time: seconds(r.Ms)}
		details := strings.Join(r.Details(), "\n")
		switch r.Status {
		case replay.Passed:
			c.Out = details
		case replay.Failed:
			c.Failure = &junitProblem{r.Failure.Message, details}
		default:
			c.Error = &junitProblem{r.Failure.Message, details}
		}
		suites.Suite.Cases = append(suites.Suite.Cases, c)
	}
	data, err := xml.MarshalIndent(suites, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}
