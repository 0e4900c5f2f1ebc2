// GLib and Xlib end the process when WebKit cannot go on. These hooks report the reason to Go instead.
#include "_cgo_export.h"
#include <X11/Xlib.h>
#include <fcntl.h>
#include <string.h>

static int children_stderr = -1;

static gboolean on_gtk_thread(void) { return g_main_context_is_owner(g_main_context_default()); }

static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count, gpointer unused) {
  const char *message = "";
  for (gsize i = 0; i < count; i++)
    if (!strcmp(fields[i].key, "MESSAGE") && fields[i].length < 0) message = fields[i].value;
  if (level & G_LOG_LEVEL_ERROR) goAborted((char *)message, on_gtk_thread());
  // Warnings are mostly about desktop services that are absent, such as D-Bus, and that pages do not need.
  if (level & G_LOG_LEVEL_WARNING && !g_getenv("G_MESSAGES_DEBUG")) return G_LOG_WRITER_HANDLED;
  return g_log_writer_default(level, fields, count, NULL);
}

void ph_catch_aborts(int fd) {
  children_stderr = fd;
  g_log_set_writer_func(write_log, NULL, NULL);
}

static int display_lost(Display *display) {
  goDisplayLost(on_gtk_thread());
  return 0;
}

void ph_catch_display_loss(void) { XSetIOErrorHandler(display_lost); }

// WebKit starts its processes through this GIO function, and offers no say in their output. The dynamic linker
// prefers this definition to GIO's, so they neither write to our stdout and stderr nor keep those open after us.
GSubprocessLauncher *g_subprocess_launcher_new(GSubprocessFlags flags) {
  gboolean inherits = !(flags & ~G_SUBPROCESS_FLAGS_INHERIT_FDS) && children_stderr >= 0;
  if (inherits) flags |= G_SUBPROCESS_FLAGS_STDOUT_SILENCE;
  GSubprocessLauncher *launcher = g_object_new(G_TYPE_SUBPROCESS_LAUNCHER, "flags", flags, NULL);
  if (inherits && !g_getenv("G_MESSAGES_DEBUG"))
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(children_stderr, F_DUPFD_CLOEXEC, 3));
  return launcher;
}
