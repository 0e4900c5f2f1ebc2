#include "_cgo_export.h"
#include <string.h>

static uintptr_t download_view(WebKitDownload *download) {
  return (uintptr_t)g_object_get_data(G_OBJECT(download), "view");
}

static char *download_url(WebKitDownload *download) {
  return (char *)webkit_uri_request_get_uri(webkit_download_get_request(download));
}

static gboolean choose_destination(WebKitDownload *download, char *suggested, gpointer unused) {
  char *path = goDownloadStarted(download_view(download), download_url(download), suggested);
  if (!path) {
    webkit_download_cancel(download);
    return TRUE;
  }
  g_object_set_data_full(G_OBJECT(download), "path", path, free);
  webkit_download_set_allow_overwrite(download, TRUE);
  webkit_download_set_destination(download, path);
  return TRUE;
}

static void download_failed(WebKitDownload *download, GError *error, gpointer unused) {
  g_object_set_data_full(G_OBJECT(download), "error", g_strdup(error->message), g_free);
}

static void download_ended(WebKitDownload *download, gpointer unused) {
  GObject *data = G_OBJECT(download);
  goDownloadEnded(download_view(download), download_url(download), g_object_get_data(data, "path"),
                  g_object_get_data(data, "error"));
}

static void download_started(WebKitWebContext *context, WebKitDownload *download, gpointer unused) {
  WebKitWebView *web = webkit_download_get_web_view(download);
  PhView *v = web ? ph_view_of(web) : NULL;
  g_object_set_data(G_OBJECT(download), "view", (gpointer)(v ? v->id : 0));
  g_signal_connect(download, "decide-destination", G_CALLBACK(choose_destination), NULL);
  g_signal_connect(download, "failed", G_CALLBACK(download_failed), NULL);
  g_signal_connect(download, "finished", G_CALLBACK(download_ended), NULL);
}

WebKitWebContext *ph_session_new(const char *data, const char *cache, const char *cookies, const char *proxy,
                                 const char *language, gboolean sandbox) {
  WebKitWebsiteDataManager *manager =
      *data ? webkit_website_data_manager_new("base-data-directory", data, "base-cache-directory", cache, NULL)
            : webkit_website_data_manager_new_ephemeral();
  if (*proxy) {
    WebKitNetworkProxySettings *settings = webkit_network_proxy_settings_new(proxy, NULL);
    // Later versions of libsoup offer HTTP/2 through a SOCKS proxy, and none does through an HTTP one.
    g_autofree char *socks = g_strconcat("socks5", strchr(proxy, ':'), NULL);
    webkit_network_proxy_settings_add_proxy_for_scheme(settings, "https", socks);
    webkit_website_data_manager_set_network_proxy_settings(manager, WEBKIT_NETWORK_PROXY_MODE_CUSTOM, settings);
    webkit_network_proxy_settings_free(settings);
  }
  // Not the default context, so pages cannot use the wails:// scheme that Wails registers there.
  WebKitWebContext *context = webkit_web_context_new_with_website_data_manager(manager);
  g_object_unref(manager);
  webkit_web_context_set_sandbox_enabled(context, sandbox);
  if (*language) webkit_web_context_set_preferred_languages(context, (const char *[]){language, NULL});

  WebKitCookieManager *jar = webkit_web_context_get_cookie_manager(context);
  if (*data) webkit_cookie_manager_set_persistent_storage(jar, cookies, WEBKIT_COOKIE_PERSISTENT_STORAGE_SQLITE);
  webkit_cookie_manager_set_accept_policy(jar, WEBKIT_COOKIE_POLICY_ACCEPT_ALWAYS);
  g_signal_connect(context, "download-started", G_CALLBACK(download_started), NULL);
  return context;
}

// Later versions of libsoup drop a cookie that has SameSite=None without Secure.
gboolean ph_none_needs_secure(void) {
  g_autoptr(SoupCookieJar) jar = soup_cookie_jar_new();
  g_autoptr(GUri) site = g_uri_parse("http://localhost/", SOUP_HTTP_URI_FLAGS, NULL);
  soup_cookie_jar_set_cookie(jar, site, "probe=1; SameSite=None");
  g_autofree char *kept = soup_cookie_jar_get_cookies(jar, site, TRUE);
  return !kept;
}

// Keeps the context alive during an asynchronous call: WebKit's cookie manager would read it after it was freed.
typedef struct {
  uintptr_t id;
  WebKitWebContext *context;
} Call;

static Call *begin(WebKitWebContext *context, uintptr_t id) {
  Call *call = g_new(Call, 1);
  *call = (Call){id, g_object_ref(context)};
  return call;
}

static gboolean release(gpointer context) {
  g_object_unref(context);
  return G_SOURCE_REMOVE;
}

static void finish(Call *call, gpointer result, GError *error) {
  goFinish(call->id, result, error ? error->message : NULL);
  g_clear_error(&error);
  g_idle_add_full(G_PRIORITY_DEFAULT, release, call->context, NULL); // later: the task still uses it
  g_free(call);
}

static void got_cookies(GObject *jar, GAsyncResult *result, gpointer call) {
  GError *error = NULL;
  GList *cookies = webkit_cookie_manager_get_all_cookies_finish(WEBKIT_COOKIE_MANAGER(jar), result, &error);
  finish(call, cookies, error);
  g_list_free_full(cookies, (GDestroyNotify)soup_cookie_free);
}

void ph_get_cookies(WebKitWebContext *context, uintptr_t call) {
  webkit_cookie_manager_get_all_cookies(webkit_web_context_get_cookie_manager(context), NULL, got_cookies,
                                        begin(context, call));
}

// Stands in for each *_finish function that returns a boolean: they all just read a GTask.
static void task_done(GObject *source, GAsyncResult *result, gpointer call) {
  GError *error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  finish(call, NULL, error);
}

void ph_change_cookie(WebKitWebContext *context, SoupCookie *cookie, gboolean add, uintptr_t call) {
  WebKitCookieManager *jar = webkit_web_context_get_cookie_manager(context);
  (add ? webkit_cookie_manager_add_cookie : webkit_cookie_manager_delete_cookie)(jar, cookie, NULL, task_done,
                                                                                 begin(context, call));
  soup_cookie_free(cookie);
}

void ph_clear(WebKitWebContext *context, WebKitWebsiteDataTypes types, uintptr_t call) {
  webkit_website_data_manager_clear(webkit_web_context_get_website_data_manager(context), types, 0, NULL, task_done,
                                    begin(context, call));
}

void ph_trust(WebKitWebContext *context, const char *host, const char *pem) {
  GTlsCertificate *certificate = g_tls_certificate_new_from_pem(pem, -1, NULL);
  if (!certificate) return;
  webkit_web_context_allow_tls_certificate_for_host(context, certificate, host);
  g_object_unref(certificate);
}
