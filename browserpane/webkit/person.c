// What only the person does with a view: finding text, the context menu, and choosing files.
#include "_cgo_export.h"

static void found(WebKitFindController *finder, guint count, gpointer unused) {
  goFinish((uintptr_t)g_object_steal_data(G_OBJECT(finder), "call"), &count, NULL);
}

static void not_found(WebKitFindController *finder, gpointer unused) { found(finder, 0, NULL); }

// The inspector is switched on only now: with it, WebKit keeps every console argument and stack alive.
static gboolean context_menu_requested(WebKitWebView *web, WebKitContextMenu *menu, GdkEvent *event,
                                       WebKitHitTestResult *hit, PhView *v) {
  if (v->synthetic || !v->shown) return TRUE;
  WebKitSettings *settings = webkit_web_view_get_settings(web);
  if (webkit_settings_get_enable_developer_extras(settings)) return FALSE; // WebKit has added the item itself
  webkit_settings_set_enable_developer_extras(settings, TRUE);
  webkit_context_menu_append(menu, webkit_context_menu_item_new_separator());
  webkit_context_menu_append(menu,
                             webkit_context_menu_item_new_from_stock_action(WEBKIT_CONTEXT_MENU_ACTION_INSPECT_ELEMENT));
  return FALSE;
}

void ph_connect_person(PhView *v) {
  WebKitFindController *finder = webkit_web_view_get_find_controller(v->web);
  g_signal_connect(finder, "found-text", G_CALLBACK(found), NULL);
  g_signal_connect(finder, "failed-to-find-text", G_CALLBACK(not_found), NULL);
  g_signal_connect(v->web, "context-menu", G_CALLBACK(context_menu_requested), v);
}

void ph_find(PhView *v, const char *text, gboolean backwards, guint most, uintptr_t call) {
  WebKitFindController *finder = webkit_web_view_get_find_controller(v->web);
  // A search starts after the selection, so each letter that is typed would move it on by a match.
  if (g_strcmp0(text, webkit_find_controller_get_search_text(finder)))
    webkit_web_view_execute_editing_command(v->web, "Unselect");
  g_object_set_data(G_OBJECT(finder), "call", (gpointer)call);
  webkit_find_controller_search(finder, text,
                                WEBKIT_FIND_OPTIONS_CASE_INSENSITIVE | WEBKIT_FIND_OPTIONS_WRAP_AROUND |
                                    (backwards ? WEBKIT_FIND_OPTIONS_BACKWARDS : 0),
                                most);
}

// The request knows the paths once the person has chosen. The page is told only the names.
void ph_keep_chooser(PhView *v, WebKitFileChooserRequest *request) {
  g_object_set_data_full(G_OBJECT(v->web), "chooser", g_object_ref(request), g_object_unref);
}

void ph_chosen_files(PhView *v, uintptr_t call) {
  WebKitFileChooserRequest *request = g_object_get_data(G_OBJECT(v->web), "chooser");
  goFinish(call, request ? (gpointer)webkit_file_chooser_request_get_selected_files(request) : NULL, NULL);
}

// The widget draws from the last frame that the page has sent, so this needs nothing of a page that is busy.
void ph_last_frame(PhView *v, uintptr_t call) {
  GtkWidget *web = GTK_WIDGET(v->web);
  int scale = gtk_widget_get_scale_factor(web);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, v->width * scale, v->height * scale);
  cairo_surface_set_device_scale(surface, scale, scale);
  cairo_t *cr = cairo_create(surface);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_paint(cr);
  GTK_WIDGET_GET_CLASS(web)->draw(web, cr);
  cairo_destroy(cr);
  goFinish(call, surface, NULL);
  cairo_surface_destroy(surface);
}
