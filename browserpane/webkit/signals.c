// Turns WebKit's signals into calls of the view's observer.
#include "_cgo_export.h"

enum { LOAD_STARTED, LOAD_REDIRECTED, LOAD_COMMITTED, LOAD_FAILED, LOAD_FINISHED }; // engine.LoadPhase
enum { STARTED, ANSWERED, FINISHED, FAILED, CANCELLED };                            // engine.ResourcePhase

static void status_changed(PhView *v) {
  goStatus(v->id, (char *)webkit_web_view_get_uri(v->web), (char *)webkit_web_view_get_title(v->web),
           webkit_web_view_can_go_back(v->web), webkit_web_view_can_go_forward(v->web));
}

static void history_changed(WebKitWebView *web) {
  PhView *v = ph_view_of(web);
  if (v) status_changed(v);
}

static void load_changed(WebKitWebView *web, WebKitLoadEvent event, PhView *v) {
  static const int phases[] = {LOAD_STARTED, LOAD_REDIRECTED, LOAD_COMMITTED, LOAD_FINISHED};
  goLoad(v->id, phases[event], (char *)webkit_web_view_get_uri(web), NULL);
  status_changed(v);
}

static gboolean was_cancelled(GError *error) {
  return g_error_matches(error, WEBKIT_NETWORK_ERROR, WEBKIT_NETWORK_ERROR_CANCELLED) ||
         g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
         g_error_matches(error, WEBKIT_POLICY_ERROR, WEBKIT_POLICY_ERROR_FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE) ||
         g_error_matches(error, WEBKIT_PLUGIN_ERROR, WEBKIT_PLUGIN_ERROR_WILL_HANDLE_LOAD);
}

// TRUE suppresses WebKit's error page, which would look like a successful load.
static gboolean load_failed(WebKitWebView *web, WebKitLoadEvent event, char *uri, GError *error, PhView *v) {
  goLoad(v->id, LOAD_FAILED, uri, was_cancelled(error) ? NULL : error->message);
  return TRUE;
}

static gboolean tls_failed(WebKitWebView *web, char *uri, GTlsCertificate *cert, GTlsCertificateFlags why, PhView *v) {
  goLoad(v->id, LOAD_FAILED, uri, "TLS error: the site's certificate is not trusted");
  return TRUE;
}

static gboolean decide_policy(WebKitWebView *web, WebKitPolicyDecision *decision, WebKitPolicyDecisionType type,
                              PhView *v) {
  if (type == WEBKIT_POLICY_DECISION_TYPE_RESPONSE) {
    WebKitResponsePolicyDecision *response = WEBKIT_RESPONSE_POLICY_DECISION(decision);
    WebKitURIResponse *answer = webkit_response_policy_decision_get_response(response);
    guint status = webkit_uri_response_get_status_code(answer);
    if (!webkit_response_policy_decision_is_main_frame_main_resource(response) || status == 204) return FALSE;
    if (webkit_response_policy_decision_is_mime_type_supported(response) &&
        (status >= 400 || !goWantsDownload(v->id, (char *)webkit_uri_response_get_mime_type(answer))))
      return FALSE;
    webkit_policy_decision_download(decision);
    return TRUE;
  }
  if (type != WEBKIT_POLICY_DECISION_TYPE_NAVIGATION_ACTION) return FALSE;
  WebKitNavigationAction *action =
      webkit_navigation_policy_decision_get_navigation_action(WEBKIT_NAVIGATION_POLICY_DECISION(decision));
  goNavigating(v->id, (char *)webkit_uri_request_get_uri(webkit_navigation_action_get_request(action)),
               g_object_ref(decision));
  return TRUE;
}

static void report_resource(WebKitWebResource *resource, int phase, const char *error) {
  GObject *data = G_OBJECT(resource);
  WebKitURIResponse *response = webkit_web_resource_get_response(resource);
  goResource((uintptr_t)g_object_get_data(data, "view"), (uintptr_t)g_object_get_data(data, "id"), phase,
             g_object_get_data(data, "method"), (char *)webkit_web_resource_get_uri(resource),
             response ? webkit_uri_response_get_status_code(response) : 0,
             response ? (char *)webkit_uri_response_get_mime_type(response) : NULL, (char *)error);
}

static void resource_answered(WebKitWebResource *resource) { report_resource(resource, ANSWERED, NULL); }

static void resource_finished(WebKitWebResource *resource) { report_resource(resource, FINISHED, NULL); }

static void resource_failed(WebKitWebResource *resource, GError *error) {
  g_signal_handlers_disconnect_by_func(resource, resource_finished, NULL);
  report_resource(resource, was_cancelled(error) ? CANCELLED : FAILED, error->message);
}

static void resource_tls_failed(WebKitWebResource *resource) {
  g_signal_handlers_disconnect_by_func(resource, resource_finished, NULL);
  report_resource(resource, FAILED, "TLS error: the certificate is not trusted");
}

static void resource_started(WebKitWebView *web, WebKitWebResource *resource, WebKitURIRequest *request, PhView *v) {
  static uintptr_t last_id;
  GObject *data = G_OBJECT(resource);
  g_object_set_data(data, "view", (gpointer)v->id);
  g_object_set_data(data, "id", (gpointer)++last_id);
  g_object_set_data(data, "method", (gpointer)g_intern_string(webkit_uri_request_get_http_method(request)));
  g_signal_connect(resource, "notify::response", G_CALLBACK(resource_answered), NULL);
  g_signal_connect(resource, "failed", G_CALLBACK(resource_failed), NULL);
  g_signal_connect(resource, "failed-with-tls-errors", G_CALLBACK(resource_tls_failed), NULL);
  g_signal_connect(resource, "finished", G_CALLBACK(resource_finished), NULL);
  report_resource(resource, STARTED, NULL);
}

static gboolean message_received(WebKitUserContentManager *content, JSCValue *value, WebKitScriptMessageReply *reply,
                                 gpointer id) {
  static gboolean repaired;
  if (!repaired) ph_repair_signals(); // the first message starts JavaScriptCore in this process
  repaired = TRUE;
  char *text = jsc_value_to_string(value);
  goMessage((uintptr_t)id, text, webkit_script_message_reply_ref(reply), g_object_ref(jsc_value_get_context(value)));
  g_free(text);
  return TRUE;
}

static gboolean dialog_opened(WebKitWebView *web, WebKitScriptDialog *dialog, PhView *v) {
  static char *kinds[] = {"alert", "confirm", "prompt", "beforeunload"};
  WebKitScriptDialogType type = webkit_script_dialog_get_dialog_type(dialog);
  const char *text = type == WEBKIT_SCRIPT_DIALOG_PROMPT ? webkit_script_dialog_prompt_get_default_text(dialog) : NULL;
  goDialog(v->id, kinds[type], (char *)webkit_script_dialog_get_message(dialog), (char *)text,
           webkit_script_dialog_ref(dialog));
  return TRUE;
}

static gboolean choose_files(WebKitWebView *web, WebKitFileChooserRequest *request, PhView *v) {
  if (goChooseFiles(v->id, request)) return TRUE;
  if (v->shown && !v->synthetic) {
    ph_keep_chooser(v, request);
    return FALSE;
  }
  webkit_file_chooser_request_cancel(request);
  return TRUE;
}

static GtkWidget *popup_requested(WebKitWebView *web, WebKitNavigationAction *action, PhView *v) {
  PhView *popup = goPopup(v->id, (char *)webkit_uri_request_get_uri(webkit_navigation_action_get_request(action)));
  return popup ? GTK_WIDGET(popup->web) : NULL;
}

static void close_requested(PhView *v) { goCloseRequested(v->id); }

static void process_ended(WebKitWebView *web, WebKitWebProcessTerminationReason reason, PhView *v) {
  static char *reasons[] = {"its process crashed", "it ran out of memory", "it stopped responding"};
  goCrashed(v->id, reasons[MIN(reason, 2)]);
}

// Native menus and dialogs would appear in front of the person and take the keyboard.
static gboolean unattended(PhView *v) { return v->synthetic || !v->shown; }

static gboolean option_menu_requested(WebKitWebView *web, WebKitOptionMenu *menu, GdkEvent *event, GdkRectangle *at,
                                      PhView *v) {
  if (unattended(v)) webkit_option_menu_close(menu);
  return unattended(v);
}

static gboolean colour_requested(WebKitWebView *web, WebKitColorChooserRequest *request, PhView *v) {
  if (unattended(v)) webkit_color_chooser_request_cancel(request);
  return unattended(v);
}

static gboolean password_requested(WebKitWebView *web, WebKitAuthenticationRequest *request, PhView *v) {
  if (v->shown && goAttended(v->id)) return FALSE;
  webkit_authentication_request_authenticate(request, NULL); // shows the body of the 401
  return TRUE;
}

// A tooltip for what an agent hovers over would appear at the person's real pointer.
static gboolean tooltip_requested(PhView *v) {
  if (v->synthetic) g_signal_stop_emission_by_name(v->web, "query-tooltip");
  return FALSE;
}

// The inspector would otherwise dock inside the pane, and shrink the page that is being pictured and driven.
static gboolean inspector_docking(WebKitWebInspector *inspector) {
  webkit_web_inspector_detach(inspector);
  return TRUE;
}

// The handler gets the view's id rather than the view, since popups go on using it after the view has closed.
void ph_connect_messages(PhView *v) {
  WebKitUserContentManager *content = webkit_web_view_get_user_content_manager(v->web);
  webkit_user_content_manager_register_script_message_handler_with_reply(content, "porthole", PH_WORLD);
  g_signal_connect(content, "script-message-with-reply-received::porthole", G_CALLBACK(message_received),
                   (gpointer)v->id);
}

void ph_connect(PhView *v) {
  g_signal_connect(v->web, "load-changed", G_CALLBACK(load_changed), v);
  g_signal_connect(v->web, "resource-load-started", G_CALLBACK(resource_started), v);
  g_signal_connect_swapped(v->web, "notify::uri", G_CALLBACK(status_changed), v);
  g_signal_connect_swapped(v->web, "notify::title", G_CALLBACK(status_changed), v);
  g_signal_connect_object(webkit_web_view_get_back_forward_list(v->web), "changed", G_CALLBACK(history_changed), v->web,
                          G_CONNECT_SWAPPED);
  g_signal_connect(v->web, "load-failed", G_CALLBACK(load_failed), v);
  g_signal_connect(v->web, "load-failed-with-tls-errors", G_CALLBACK(tls_failed), v);
  g_signal_connect(v->web, "decide-policy", G_CALLBACK(decide_policy), v);
  g_signal_connect(v->web, "script-dialog", G_CALLBACK(dialog_opened), v);
  g_signal_connect(v->web, "run-file-chooser", G_CALLBACK(choose_files), v);
  g_signal_connect(v->web, "create", G_CALLBACK(popup_requested), v);
  g_signal_connect_swapped(v->web, "close", G_CALLBACK(close_requested), v);
  g_signal_connect(v->web, "web-process-terminated", G_CALLBACK(process_ended), v);
  g_signal_connect(v->web, "show-option-menu", G_CALLBACK(option_menu_requested), v);
  g_signal_connect(v->web, "run-color-chooser", G_CALLBACK(colour_requested), v);
  g_signal_connect(v->web, "authenticate", G_CALLBACK(password_requested), v);
  g_signal_connect_swapped(v->web, "query-tooltip", G_CALLBACK(tooltip_requested), v);
  g_signal_connect_swapped(v->web, "print", G_CALLBACK(unattended), v);
  g_signal_connect(webkit_web_view_get_inspector(v->web), "attach", G_CALLBACK(inspector_docking), NULL);
  ph_connect_person(v);
}
