package desktop

import (
	"net/http"
	"os"
	"strings"

	"porthole/app/store"
)

func pictureHandler(st *store.Store) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, isPicture := strings.CutPrefix(r.URL.Path, "/pictures/")
		if info, err := os.Stat(st.PicturePath(name)); !isPicture || err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, st.PicturePath(name))
	})
}
