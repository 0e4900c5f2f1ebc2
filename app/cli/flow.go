package cli

import (
	"fmt"

	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/journeys/library"
	"porthole/journeys/verify"
)

type flowCmd struct {
	List   flowListCmd   `cmd:"" help:"List the flows that were remembered in this project."`
	Forget flowForgetCmd `cmd:"" help:"Take a flow off the list for good."`
	Save   flowSaveCmd   `cmd:"" help:"Make a flow a journey."`
}

func (f projectFlag) flows() (library.Library, verify.Memory, error) {
	lib, err := f.library()
	if err != nil {
		return lib, verify.Memory{}, err
	}
	dirs, err := home.Find()
	return lib, newHost(dirs, devserver.Options{}).Flows(lib.Dir()), err
}

type flowListCmd struct{ projectFlag }

func (c *flowListCmd) Run(std *streams) error {
	_, memory, err := c.flows()
	if err != nil {
		return err
	}
	flows, damage := memory.Flows()
	for _, flow := range flows {
		fmt.Fprintf(std.stdout, "%s  %s\n", flow.ID, flow.Name)
	}
	if len(flows) == 0 {
		fmt.Fprintln(std.stderr, "Nothing is remembered yet. Use the app through `porthole browser`, an agent or the window.")
	}
	return damage
}

type flowForgetCmd struct {
	ID string `arg:"" help:"As porthole flow list gives it."`
	projectFlag
}

func (c *flowForgetCmd) Run() error {
	_, memory, err := c.flows()
	if err != nil {
		return err
	}
	return memory.Forget(c.ID)
}

type flowSaveCmd struct {
	ID string `arg:"" help:"As porthole flow list gives it."`
	projectFlag
	Name   string `required:"" help:"The journey's name."`
	Expect string `required:"" placeholder:"TEXT" help:"What the page must show at the end."`
}

func (c *flowSaveCmd) Run(std *streams) error {
	lib, memory, err := c.flows()
	if err != nil {
		return err
	}
	flow, err := memory.Find(c.ID)
	if err != nil {
		return err
	}
	entry, err := lib.Write(library.FileFor(library.JourneysDir, c.Name), flow.Journey(c.Name, c.Expect), "")
	if err == nil {
		fmt.Fprintln(std.stdout, "Saved", entry.File)
	}
	return err
}
