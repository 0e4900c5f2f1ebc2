// The C half of the back end. Everything here runs on GTK's thread, apart from ph_wake.
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <webkit2/webkit2.h>

#define PH_WORLD "porthole"

typedef struct {
  uintptr_t id;
  WebKitWebView *web;
  GtkWidget *shelf;             // the off-screen window that holds the view, if it is in one
  WebKitInputMethodContext *im; // its input method, detached while input is synthetic
  GdkRectangle place;           // where Show put it
  int width, height;            // its viewport
  gboolean shown, fixed, adopted; // fixed by FixSize; adopted: the window's own view, which Wails made
  gboolean synthetic; // the last input was ours, so native menus and choosers must stay shut
  guint32 last_press;
} PhView;

// loop.c
void ph_wake(void);
void ph_repair_signals(void);
void ph_release_gc_signal(void);
gboolean ph_init_windowless(void);
void ph_init(void);
void ph_end_loop(void);

// failure.c
void ph_catch_aborts(int children_stderr);
void ph_catch_display_loss(void);

// stage.c
gboolean ph_attach_to_window(void);
WebKitWebView *ph_host_view(void);
void ph_stage_add(PhView *v);
void ph_stage_remove(PhView *v);
void ph_show(PhView *v, int x, int y, int width, int height);
void ph_hide(PhView *v);
void ph_blur(PhView *v);
void ph_fix_size(PhView *v, int width, int height);

// session.c
WebKitWebContext *ph_session_new(const char *data, const char *cache, const char *cookies, const char *proxy,
                                 const char *language, gboolean sandbox);
gboolean ph_none_needs_secure(void);
void ph_get_cookies(WebKitWebContext *context, uintptr_t call);
void ph_change_cookie(WebKitWebContext *context, SoupCookie *cookie, gboolean add, uintptr_t call);
void ph_clear(WebKitWebContext *context, WebKitWebsiteDataTypes types, uintptr_t call);
void ph_trust(WebKitWebContext *context, const char *host, const char *pem);

// view.c
PhView *ph_view_of(gpointer web);
PhView *ph_view_new(uintptr_t id, WebKitWebContext *context, PhView *opener, int width, int height, const char *agent);
PhView *ph_view_adopt(uintptr_t id, WebKitWebView *web);
void ph_add_scripts(PhView *v, const char *isolated, const char *page);
void ph_set_page_script(PhView *v, const char *page);
void ph_view_close(PhView *v);
void ph_call(PhView *v, const char *body, const char *arg, uintptr_t call);
void ph_reply(WebKitScriptMessageReply *reply, JSCContext *context, const char *text);
void ph_answer_dialog(WebKitScriptDialog *dialog, gboolean accept, const char *text);
void ph_picture(PhView *v, gboolean whole, uintptr_t call);
void ph_print(PhView *v, const char *uri, uintptr_t call);
void ph_clipboard_image(uintptr_t call);

// person.c
void ph_connect_person(PhView *v);
void ph_find(PhView *v, const char *text, gboolean backwards, guint most, uintptr_t call);
void ph_keep_chooser(PhView *v, WebKitFileChooserRequest *request);
void ph_chosen_files(PhView *v, uintptr_t call);
void ph_last_frame(PhView *v, uintptr_t call);

// signals.c
void ph_connect(PhView *v);
void ph_connect_messages(PhView *v);

// input.c
void ph_guard_keys(void);
void ph_blink_carets(gboolean blink);
void ph_watch_input(PhView *v);
void ph_pointer(PhView *v, GdkEventType type, double x, double y, guint button, guint state, gboolean repeat);
void ph_key(PhView *v, GdkEventType type, guint keyval, guint state);
void ph_assume_focus(PhView *v);
void ph_focus(PhView *v);
