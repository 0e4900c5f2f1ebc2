// Places views. WebKit stops painting a hidden widget, so a view that is not shown is moved outside the window's edge.
// With no window, or a minimised one, it gets a "shelf": a popup window of its own, placed off screen.
#include "_cgo_export.h"
#include <string.h>

#define OFF_SCREEN -16000

static GtkWidget *overlay;
static WebKitWebView *host;
static GList *views;
static gboolean minimised;

WebKitWebView *ph_host_view(void) { return host; }

static gboolean child_position(GtkOverlay *self, GtkWidget *child, GdkRectangle *out, gpointer unused) {
  PhView *v = ph_view_of(child);
  if (!v) return FALSE;
  *out = (GdkRectangle){OFF_SCREEN, 0, v->width, v->height};
  if (v->shown) {
    out->x = v->place.x + MAX(0, (v->place.width - v->width) / 2);
    out->y = v->place.y;
  }
  return TRUE;
}

static void arrange(PhView *v) {
  GtkWidget *web = GTK_WIDGET(v->web), *parent = gtk_widget_get_parent(web);
  gboolean shelved = !overlay || minimised;
  if (shelved && !v->shelf) {
    if (parent) gtk_container_remove(GTK_CONTAINER(parent), web);
    v->shelf = gtk_window_new(GTK_WINDOW_POPUP);
    gtk_window_move(GTK_WINDOW(v->shelf), OFF_SCREEN, 0);
    gtk_window_set_default_size(GTK_WINDOW(v->shelf), v->width, v->height);
    gtk_container_add(GTK_CONTAINER(v->shelf), web);
    gtk_widget_show_all(v->shelf);
    // Nobody sees a shelf and screenshots do not read it, so frames are not copied to it.
    gdk_window_freeze_updates(gtk_widget_get_window(v->shelf));
  } else if (!shelved && parent != overlay) {
    if (parent) gtk_container_remove(GTK_CONTAINER(parent), web);
    g_clear_pointer(&v->shelf, gtk_widget_destroy);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), web);
    gtk_widget_show(web);
  }
  if (v->shelf) {
    gtk_window_resize(GTK_WINDOW(v->shelf), v->width, v->height);
    return;
  }
  // Allocate now as well: the next layout waits for a frame, and a covered window may get none.
  GdkRectangle size = {0, 0, v->width, v->height};
  gtk_widget_get_preferred_size(web, NULL, NULL);
  gtk_widget_size_allocate(web, &size);
  gtk_widget_queue_resize(overlay);
}

static gboolean window_state_changed(GtkWidget *window, GdkEventWindowState *event, gpointer unused) {
  gboolean now = (event->new_window_state & (GDK_WINDOW_STATE_ICONIFIED | GDK_WINDOW_STATE_WITHDRAWN)) != 0;
  if (now != minimised) {
    minimised = now;
    for (GList *v = views; v; v = v->next) arrange(v->data);
  }
  return FALSE;
}

static void find_web_view(GtkWidget *widget, gpointer unused) {
  if (host) return;
  if (WEBKIT_IS_WEB_VIEW(widget))
    host = WEBKIT_WEB_VIEW(widget);
  else if (GTK_IS_CONTAINER(widget))
    gtk_container_foreach(GTK_CONTAINER(widget), find_web_view, NULL);
}

gboolean ph_attach_to_window(void) {
  GList *windows = gtk_window_list_toplevels();
  g_list_foreach(windows, (GFunc)find_web_view, NULL);
  g_list_free(windows);
  if (!host) return FALSE;

  GtkWidget *web = GTK_WIDGET(host), *parent = gtk_widget_get_parent(web);
  overlay = gtk_overlay_new();
  g_object_ref(web);
  gtk_container_remove(GTK_CONTAINER(parent), web);
  gtk_container_add(GTK_CONTAINER(overlay), web);
  g_object_unref(web);
  gtk_widget_set_hexpand(overlay, TRUE);
  gtk_widget_set_vexpand(overlay, TRUE);
  gtk_container_add(GTK_CONTAINER(parent), overlay);
  g_signal_connect(overlay, "get-child-position", G_CALLBACK(child_position), NULL);
  g_signal_connect(overlay, "destroy", G_CALLBACK(gtk_widget_destroyed), &overlay);
  // The window's own page holds no state, so after a crash it only has to be loaded again.
  g_signal_connect(host, "web-process-terminated", G_CALLBACK(webkit_web_view_reload), NULL);
  gtk_widget_show_all(overlay);
  gtk_widget_grab_focus(web);

  // Only X11 lets a window be placed off screen.
  if (strstr(G_OBJECT_TYPE_NAME(gdk_display_get_default()), "X11"))
    g_signal_connect(gtk_widget_get_toplevel(overlay), "window-state-event", G_CALLBACK(window_state_changed), NULL);
  return TRUE;
}

void ph_stage_add(PhView *v) {
  views = g_list_prepend(views, v);
  arrange(v);
}

void ph_blur(PhView *v) {
  if (overlay && gtk_widget_is_focus(GTK_WIDGET(v->web))) gtk_widget_grab_focus(GTK_WIDGET(host));
}

void ph_stage_remove(PhView *v) {
  views = g_list_remove(views, v);
  ph_blur(v);
  gtk_widget_destroy(GTK_WIDGET(v->web));
  g_clear_pointer(&v->shelf, gtk_widget_destroy);
}

static void follow_place(PhView *v) {
  if (!v->fixed && v->place.width > 0 && v->place.height > 0) {
    v->width = v->place.width;
    v->height = v->place.height;
  }
  arrange(v);
}

void ph_show(PhView *v, int x, int y, int width, int height) {
  if (v->adopted) return;
  v->shown = overlay != NULL;
  v->place = (GdkRectangle){x, y, width, height};
  follow_place(v);
}

void ph_hide(PhView *v) {
  if (v->adopted) return;
  v->shown = FALSE;
  ph_blur(v);
  arrange(v);
}

void ph_fix_size(PhView *v, int width, int height) {
  if (v->adopted) return;
  v->fixed = width > 0 && height > 0;
  if (v->fixed) {
    v->width = width;
    v->height = height;
  }
  follow_place(v);
}
