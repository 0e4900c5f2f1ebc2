// Trusted input, built as GDK events. Ours are marked with send_event, to tell them from the person's.
#include "_cgo_export.h"

static guint32 now(void) { return (guint32)(g_get_monotonic_time() / 1000); }

static GdkSeat *seat(void) { return gdk_display_get_default_seat(gdk_display_get_default()); }

static GdkEvent *new_event(PhView *v, GdkEventType type, GdkDevice *device) {
  gtk_widget_realize(GTK_WIDGET(v->web));
  GdkEvent *event = gdk_event_new(type);
  event->any.window = g_object_ref(gtk_widget_get_window(GTK_WIDGET(v->web)));
  event->any.send_event = TRUE;
  gdk_event_set_device(event, device);
  gdk_event_set_source_device(event, device);
  return event;
}

static void deliver(PhView *v, GdkEvent *event) {
  gtk_widget_event(GTK_WIDGET(v->web), event);
  gdk_event_free(event);
}

// The input method is detached during our input: IBus, for one, would send our keys to whichever widget has the focus.
static void set_synthetic(PhView *v, gboolean synthetic) {
  if (v->synthetic == synthetic) return;
  v->synthetic = synthetic;
  if (!v->im) v->im = g_object_ref(webkit_web_view_get_input_method_context(v->web));
  webkit_web_view_set_input_method_context(v->web, synthetic ? NULL : v->im);
}

void ph_pointer(PhView *v, GdkEventType type, double x, double y, guint button, guint state, gboolean repeat) {
  set_synthetic(v, TRUE);
  double zoom = webkit_web_view_get_zoom_level(v->web);
  GdkEvent *event = new_event(v, type, gdk_seat_get_pointer(seat()));
  guint32 time = now();
  if (type == GDK_MOTION_NOTIFY) {
    event->motion.x = event->motion.x_root = x * zoom;
    event->motion.y = event->motion.y_root = y * zoom;
    event->motion.time = time;
    event->motion.state = state;
  } else {
    if (type == GDK_BUTTON_PRESS) {
      // WebKit detects a double click by timestamps, so two quick steps get times that are far enough apart.
      int gap;
      g_object_get(gtk_settings_get_default(), "gtk-double-click-time", &gap, NULL);
      if (repeat)
        time = v->last_press;
      else if ((guint32)(time - v->last_press) <= (guint32)gap)
        time = v->last_press + gap + 1;
      v->last_press = time;
    }
    event->button.x = event->button.x_root = x * zoom;
    event->button.y = event->button.y_root = y * zoom;
    event->button.time = time;
    event->button.state = state;
    event->button.button = button;
  }
  deliver(v, event);
}

void ph_key(PhView *v, GdkEventType type, guint keyval, guint state) {
  set_synthetic(v, TRUE);
  GdkKeymapKey *keys = NULL, key = {0};
  int count = 0;
  if (gdk_keymap_get_entries_for_keyval(gdk_keymap_get_for_display(gdk_display_get_default()), keyval, &keys, &count))
    key = keys[0];
  g_free(keys);
  if (key.level == 1 && gdk_keyval_to_unicode(keyval) > ' ') state |= GDK_SHIFT_MASK;

  GdkEvent *event = new_event(v, type, gdk_seat_get_keyboard(seat()));
  event->key.time = now();
  event->key.state = state;
  event->key.keyval = keyval;
  event->key.hardware_keycode = key.keycode;
  event->key.group = key.group;
  deliver(v, event);
}

void ph_assume_focus(PhView *v) {
  GdkEvent *event = new_event(v, GDK_FOCUS_CHANGE, gdk_seat_get_keyboard(seat()));
  event->focus_change.in = TRUE;
  deliver(v, event);
}

void ph_focus(PhView *v) {
  if (!v->shown && !v->adopted) return;
  set_synthetic(v, FALSE);
  gtk_widget_set_can_focus(GTK_WIDGET(v->web), TRUE);
  gtk_widget_grab_focus(GTK_WIDGET(v->web));
}

// WebKit sends a key that the page did not handle through GTK again, and the view skips the next key that it gets.
// If the focus has moved meanwhile, it would skip a real key later. Returns the view that this repeat must go back to.
static GtkWidget *earlier_receiver(GtkWidget *window, GdkEventKey *event) {
  static struct { guint32 time; guint16 code; GtkWidget *view; } recent[32];
  static guint next;
  if (event->type != GDK_KEY_PRESS || !GTK_IS_WINDOW(window = gtk_widget_get_toplevel(window))) return NULL;
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
  for (guint i = 0; i < G_N_ELEMENTS(recent); i++)
    if (recent[i].view && recent[i].time == event->time && recent[i].code == event->hardware_keycode)
      return recent[i].view == focus ? NULL : recent[i].view;
  if (!WEBKIT_IS_WEB_VIEW(focus)) return NULL;
  next = (next + 1) % G_N_ELEMENTS(recent);
  recent[next].time = event->time;
  recent[next].code = event->hardware_keycode;
  g_set_weak_pointer(&recent[next].view, focus);
  return NULL;
}

// Returns such repeats to their view. The window would type an agent's keys into the message box.
static gint catch_unhandled_key(GtkWidget *widget, GdkEventKey *event, gpointer unused) {
  gpointer owner = NULL;
  if (event->send_event && event->window) gdk_window_get_user_data(event->window, &owner);
  if (!owner || !ph_view_of(owner)) owner = earlier_receiver(widget, event);
  if (!owner) return FALSE;
  gtk_widget_event(owner, (GdkEvent *)event);
  return TRUE;
}

void ph_guard_keys(void) {
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_key_snooper_install(catch_unhandled_key, NULL);
  G_GNUC_END_IGNORE_DEPRECATIONS
}

static gboolean pressed(GtkWidget *web, GdkEvent *event, PhView *v) {
  if (event->any.send_event) return FALSE;
  ph_focus(v);
  goPersonInput(v->id);
  return FALSE;
}

static gboolean key_pressed(GtkWidget *web, GdkEventKey *event, PhView *v) {
  if (event->send_event) return FALSE;
  set_synthetic(v, FALSE);
  if (event->is_modifier) return FALSE;
  gboolean function_key = event->keyval >= GDK_KEY_F1 && event->keyval <= GDK_KEY_F12;
  if (!function_key && !(event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))) {
    goPersonInput(v->id);
    return FALSE;
  }
  // A key that the page did not handle comes a second time, and must then reach the view.
  static GdkEventKey last;
  gboolean unhandled = event->time == last.time && event->hardware_keycode == last.hardware_keycode;
  last = *event;
  guint key = gdk_keyval_to_lower(event->keyval);
  gboolean claimed = goShortcut(v->id, key, event->state, unhandled);
  // The window's shortcuts are no use of the page. Nor is a search, whether the page or the window makes it.
  gboolean finds = key == GDK_KEY_f && (event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK | GDK_SHIFT_MASK)) == GDK_CONTROL_MASK;
  if (!claimed && !unhandled && !finds) goPersonInput(v->id);
  return claimed && !unhandled;
}

// WebKit blinks a caret for ever, in hidden views too, and each blink wakes two processes for a third of a second.
// With blinking off it redraws at every frame instead, so a steady caret is made by a very long blink time.
void ph_blink_carets(gboolean blink) {
  GtkSettings *settings = gtk_settings_get_default();
  gtk_settings_reset_property(settings, "gtk-cursor-blink");
  gtk_settings_reset_property(settings, "gtk-cursor-blink-time");
  gboolean wanted;
  g_object_get(settings, "gtk-cursor-blink", &wanted, NULL);
  if (!blink || !wanted) g_object_set(settings, "gtk-cursor-blink-time", G_MAXINT, "gtk-cursor-blink", TRUE, NULL);
}

static void focus_moved(GtkWidget *web, GParamSpec *unused, PhView *v) {
  if (!gtk_widget_is_focus(web)) gtk_widget_set_can_focus(web, FALSE);
  ph_blink_carets(gtk_widget_is_focus(web));
}

// GTK keeps the release that ends an HTML drag. WebKit then takes the button as held, and sends no pointerdown for the
// next press.
static void drag_ended(GtkWidget *web, GdkDragContext *context, PhView *v) {
  gboolean synthetic = v->synthetic;
  ph_pointer(v, GDK_BUTTON_RELEASE, -1, -1, GDK_BUTTON_PRIMARY, GDK_BUTTON1_MASK, FALSE);
  set_synthetic(v, synthetic);
}

// A view can take the keyboard only from the person's own click, so neither our input nor the page can steal it.
void ph_watch_input(PhView *v) {
  gtk_widget_set_can_focus(GTK_WIDGET(v->web), FALSE);
  g_signal_connect(v->web, "button-press-event", G_CALLBACK(pressed), v);
  g_signal_connect(v->web, "touch-event", G_CALLBACK(pressed), v);
  g_signal_connect(v->web, "key-press-event", G_CALLBACK(key_pressed), v);
  g_signal_connect_after(v->web, "drag-end", G_CALLBACK(drag_ended), v);
  g_signal_connect(v->web, "notify::is-focus", G_CALLBACK(focus_moved), v);
}
