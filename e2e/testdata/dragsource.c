// A small window from which one file can be dragged, as from a file manager: dragsource URI X Y.
#include <gtk/gtk.h>

static void give(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, char *uri) {
  gtk_selection_data_set_uris(data, (char *[]){uri, NULL});
}

static gboolean announce(GtkWidget *widget, GdkEvent *event, gpointer word) {
  g_print("%s\n", (char *)word);
  return FALSE;
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_POPUP);
  gtk_window_move(GTK_WINDOW(window), atoi(argv[2]), atoi(argv[3]));
  gtk_drag_source_set(window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(window);
  g_signal_connect(window, "drag-data-get", G_CALLBACK(give), argv[1]);
  g_signal_connect(window, "map-event", G_CALLBACK(announce), "ready");
  gtk_widget_show(window);
  gtk_main();
}
