package devserver

import "testing"

func TestAServersErrorHoldsNoSecret(t *testing.T) {
	t.Setenv("PORTHOLE_SECRET_PASSWORD", "hunter22")
	down := &DownError{Name: "web", Reason: "exited", Output: "no postgres://app:app@localhost/app\nAPI_KEY=abc\nseeded ann with hunter22"}
	if want := "server web exited:\nno postgres://app:[hidden]@localhost/app\nAPI_KEY=[hidden]\nseeded ann with [hidden]"; down.Error() != want {
		t.Error(down)
	}
}
