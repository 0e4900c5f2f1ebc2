#include "_cgo_export.h"
#include <string.h>

PhView *ph_view_of(gpointer web) { return g_object_get_data(G_OBJECT(web), "porthole-view"); }

static PhView *wrap(uintptr_t id, WebKitWebView *web) {
  PhView *v = g_new0(PhView, 1);
  v->id = id;
  v->web = g_object_ref_sink(web);
  g_object_set_data(G_OBJECT(web), "porthole-view", v);
  ph_connect(v);
  return v;
}

// Web APIs that Chrome ships, and that WebKitGTK has but leaves off. docs/chrome.md lists those that still differ.
static const char *const chrome_features[] = {
    "RequestIdleCallback", "StorageAPI", "StorageAPIEstimate", "SelectShowPicker", "CommandAttributes", "ScrollendEvent",
    "CaretPositionFromPoint", "EnableElementCurrentCSSZoom", "AltitudeAngle", "AzimuthAngle", "ScreenOrientationAPI",
    "CSSFieldSizing", "CSSScrollbarColor", "CSSDProperty", "VerticalFormControls", "SourceBufferChangeType", NULL};

// A view transition switches compositing on whatever the settings say, and where there is no GL (without the window,
// or on NVIDIA) WebKit then crashes this process. The page script supplies a startViewTransition that does not animate.
static void choose_features(WebKitSettings *settings) {
  g_autoptr(WebKitFeatureList) features = webkit_settings_get_all_features();
  for (gsize i = 0; i < webkit_feature_list_get_length(features); i++) {
    WebKitFeature *feature = webkit_feature_list_get(features, i);
    const char *name = webkit_feature_get_identifier(feature);
    if (strstr(name, "ViewTransition")) webkit_settings_set_feature_enabled(settings, feature, FALSE);
    if (g_strv_contains(chrome_features, name)) webkit_settings_set_feature_enabled(settings, feature, TRUE);
  }
}

static WebKitSettings *new_settings(const char *agent_suffix) {
  WebKitSettings *settings = webkit_settings_new();
  choose_features(settings);
  // With acceleration and no GPU, a pane falls to a quarter of the frame rate.
  webkit_settings_set_hardware_acceleration_policy(settings, WEBKIT_HARDWARE_ACCELERATION_POLICY_NEVER);
  // WebKit's rule for popups is stricter than Chrome's, and silent. The pane applies Chrome's.
  webkit_settings_set_javascript_can_open_windows_automatically(settings, TRUE);
  webkit_settings_set_enable_smooth_scrolling(settings, FALSE);
  // After Back, a cached page would run old code, and have refs that the agent was told are stale.
  webkit_settings_set_enable_page_cache(settings, FALSE);
  webkit_settings_set_enable_site_specific_quirks(settings, FALSE);
  char *agent = g_strjoin(" ", webkit_settings_get_user_agent(settings), agent_suffix, NULL);
  webkit_settings_set_user_agent(settings, g_strchomp(agent));
  g_free(agent);
  return settings;
}

PhView *ph_view_new(uintptr_t id, WebKitWebContext *context, PhView *opener, int width, int height, const char *agent) {
  WebKitUserContentManager *content =
      opener ? g_object_ref(webkit_web_view_get_user_content_manager(opener->web)) : webkit_user_content_manager_new();
  WebKitSettings *settings = new_settings(agent);
  gpointer relative = opener ? (gpointer)opener->web : (gpointer)context;
  PhView *v = wrap(id, g_object_new(WEBKIT_TYPE_WEB_VIEW, opener ? "related-view" : "web-context", relative,
                                    "user-content-manager", content, "settings", settings, NULL));
  g_object_unref(content);
  g_object_unref(settings);
  v->width = opener ? opener->width : width;
  v->height = opener ? opener->height : height;
  ph_watch_input(v);
  ph_stage_add(v);
  return v;
}

PhView *ph_view_adopt(uintptr_t id, WebKitWebView *web) {
  PhView *v = wrap(id, web);
  v->adopted = TRUE;
  return v;
}

// The script is remembered on the content manager, which a view shares with its popups.
void ph_set_page_script(PhView *v, const char *page) {
  WebKitUserContentManager *content = webkit_web_view_get_user_content_manager(v->web);
  WebKitUserScript *old = g_object_get_data(G_OBJECT(content), "page-script");
  if (old) webkit_user_content_manager_remove_script(content, old);
  WebKitUserScript *script = webkit_user_script_new(page, WEBKIT_USER_CONTENT_INJECT_ALL_FRAMES,
                                                    WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START, NULL, NULL);
  webkit_user_content_manager_add_script(content, script);
  g_object_set_data_full(G_OBJECT(content), "page-script", script, (GDestroyNotify)webkit_user_script_unref);
}

void ph_add_scripts(PhView *v, const char *isolated, const char *page) {
  ph_connect_messages(v);
  WebKitUserScript *script = webkit_user_script_new_for_world(
      isolated, WEBKIT_USER_CONTENT_INJECT_ALL_FRAMES, WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START, PH_WORLD, NULL, NULL);
  webkit_user_content_manager_add_script(webkit_web_view_get_user_content_manager(v->web), script);
  webkit_user_script_unref(script);
  ph_set_page_script(v, page);
  if (v->adopted) { // its page has loaded already, without the scripts
    webkit_web_view_evaluate_javascript(v->web, isolated, -1, PH_WORLD, NULL, NULL, NULL, NULL);
    webkit_web_view_evaluate_javascript(v->web, page, -1, NULL, NULL, NULL, NULL, NULL);
  }
}

void ph_view_close(PhView *v) {
  g_signal_handlers_disconnect_by_data(v->web, v);
  g_object_set_data(G_OBJECT(v->web), "porthole-view", NULL);
  if (!v->adopted) ph_stage_remove(v);
  g_clear_object(&v->im);
  g_object_unref(v->web);
  g_free(v);
}

static void called(GObject *web, GAsyncResult *result, gpointer call) {
  GError *error = NULL;
  JSCValue *value = webkit_web_view_call_async_javascript_function_finish(WEBKIT_WEB_VIEW(web), result, &error);
  ph_repair_signals();
  // WebKit gives this error when the page's process has ended. Callers take the empty result for a lost document.
  if (g_error_matches(error, WEBKIT_JAVASCRIPT_ERROR, WEBKIT_JAVASCRIPT_ERROR_INVALID_RESULT)) g_clear_error(&error);
  char *text = value && jsc_value_is_string(value) ? jsc_value_to_string(value) : NULL;
  goFinish((uintptr_t)call, text, error ? error->message : NULL);
  g_free(text);
  g_clear_object(&value);
  g_clear_error(&error);
}

void ph_call(PhView *v, const char *body, const char *arg, uintptr_t call) {
  GVariantDict arguments;
  g_variant_dict_init(&arguments, NULL);
  g_variant_dict_insert(&arguments, "arg", "s", arg);
  // Unlike most functions that take a variant, this one leaves a floating reference to leak.
  g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_dict_end(&arguments));
  webkit_web_view_call_async_javascript_function(v->web, body, -1, packed, PH_WORLD, NULL, NULL, called, (gpointer)call);
}

void ph_reply(WebKitScriptMessageReply *reply, JSCContext *context, const char *text) {
  JSCValue *value = jsc_value_new_string(context, text);
  webkit_script_message_reply_return_value(reply, value);
  g_object_unref(value);
  g_object_unref(context);
  webkit_script_message_reply_unref(reply);
}

void ph_answer_dialog(WebKitScriptDialog *dialog, gboolean accept, const char *text) {
  WebKitScriptDialogType type = webkit_script_dialog_get_dialog_type(dialog);
  if (type == WEBKIT_SCRIPT_DIALOG_PROMPT) {
    if (accept) webkit_script_dialog_prompt_set_text(dialog, text);
  } else if (type != WEBKIT_SCRIPT_DIALOG_ALERT) {
    webkit_script_dialog_confirm_set_confirmed(dialog, accept);
  }
  webkit_script_dialog_close(dialog);
  webkit_script_dialog_unref(dialog);
}

static void pictured(GObject *web, GAsyncResult *result, gpointer call) {
  GError *error = NULL;
  cairo_surface_t *surface = webkit_web_view_get_snapshot_finish(WEBKIT_WEB_VIEW(web), result, &error);
  goFinish((uintptr_t)call, surface, error ? error->message : NULL);
  g_clear_pointer(&surface, cairo_surface_destroy);
  g_clear_error(&error);
}

void ph_picture(PhView *v, gboolean whole, uintptr_t call) {
  webkit_web_view_get_snapshot(v->web, whole ? WEBKIT_SNAPSHOT_REGION_FULL_DOCUMENT : WEBKIT_SNAPSHOT_REGION_VISIBLE,
                               WEBKIT_SNAPSHOT_OPTIONS_NONE, NULL, pictured, (gpointer)call);
}

static void print_failed(WebKitPrintOperation *print, GError *error, gpointer call) {
  goFinish((uintptr_t)call, NULL, error->message);
}

static void print_ended(WebKitPrintOperation *print, gpointer call) {
  goFinish((uintptr_t)call, NULL, NULL);
  g_object_unref(print);
}

void ph_print(PhView *v, const char *uri, uintptr_t call) {
  GtkPrintSettings *settings = gtk_print_settings_new();
  gtk_print_settings_set_printer(settings, g_dgettext("gtk30", "Print to File"));
  gtk_print_settings_set(settings, GTK_PRINT_SETTINGS_OUTPUT_FILE_FORMAT, "pdf");
  gtk_print_settings_set(settings, GTK_PRINT_SETTINGS_OUTPUT_URI, uri);
  WebKitPrintOperation *print = webkit_print_operation_new(v->web);
  webkit_print_operation_set_print_settings(print, settings);
  g_object_unref(settings);
  g_signal_connect(print, "failed", G_CALLBACK(print_failed), (gpointer)call);
  g_signal_connect(print, "finished", G_CALLBACK(print_ended), (gpointer)call);
  webkit_print_operation_print(print);
}

static void got_clipboard_image(GtkClipboard *clipboard, GdkPixbuf *image, gpointer call) {
  cairo_surface_t *surface = image ? gdk_cairo_surface_create_from_pixbuf(image, 1, NULL) : NULL;
  goFinish((uintptr_t)call, surface, NULL);
  g_clear_pointer(&surface, cairo_surface_destroy);
}

void ph_clipboard_image(uintptr_t call) {
  gtk_clipboard_request_image(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), got_clipboard_image, (gpointer)call);
}
