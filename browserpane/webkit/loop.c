#include "_cgo_export.h"
#include <signal.h>

static gboolean drain(gpointer unused) {
  goDrain();
  return G_SOURCE_REMOVE;
}

void ph_wake(void) { g_idle_add_full(G_PRIORITY_DEFAULT, drain, NULL, NULL); }

// JavaScriptCore installs handlers without SA_ONSTACK, which Go's runtime treats as fatal.
// SIGUSR1 is left alone: the collector suspends threads with it, and reads their real stacks.
void ph_repair_signals(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGCHLD, SIGINT, SIGTERM, SIGHUP};
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
    struct sigaction action;
    if (sigaction(signals[i], NULL, &action) == 0 && !(action.sa_flags & SA_ONSTACK)) {
      action.sa_flags |= SA_ONSTACK;
      sigaction(signals[i], &action, NULL);
    }
  }
}

// JavaScriptCore prints a warning when it finds Go's handler on the signal that it takes.
void ph_release_gc_signal(void) { signal(SIGUSR1, SIG_DFL); }

gboolean ph_init_windowless(void) {
  gtk_disable_setlocale();
  if (!gtk_init_check(NULL, NULL)) return FALSE;
  ph_catch_display_loss();
  return TRUE;
}

void ph_init(void) {
  ph_guard_keys();
  ph_blink_carets(FALSE);
  ph_repair_signals();
}

void ph_end_loop(void) {
  // Each dialog runs a loop of its own, which would keep the window's from ending.
  GList *windows = gtk_window_list_toplevels();
  g_list_foreach(windows, (GFunc)g_object_ref, NULL);
  for (GList *window = windows; window; window = window->next)
    if (GTK_IS_DIALOG(window->data)) gtk_dialog_response(window->data, GTK_RESPONSE_CANCEL);
  g_list_free_full(windows, g_object_unref);
  gtk_main_quit();
}
