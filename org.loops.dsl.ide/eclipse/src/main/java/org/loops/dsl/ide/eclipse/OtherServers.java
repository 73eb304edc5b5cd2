package org.loops.dsl.ide.eclipse;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.Platform;
import org.eclipse.core.runtime.Status;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.debug.core.DebugPlugin;
import org.eclipse.debug.core.ILaunchConfiguration;
import org.eclipse.ui.statushandlers.StatusManager;

/**
 * A user can tie a launch configuration to Jasmin files by hand. LSP4E then runs it beside the
 * plug-in's server without a word, and shows every answer twice.
 */
final class OtherServers {
  private static final String WARNING =
      """
      Two language servers run for Jasmin files: the plug-in's, and the launch configuration `%s`.

      Copy its arguments after `lsp` to Preferences > Jasmin > Compiler flags. \
      Then remove it from Preferences > Language Servers, and restart Eclipse.""";

  private OtherServers() {}

  static void warn() {
    StatusManager messages = StatusManager.getManager();
    try {
      for (ILaunchConfiguration launch :
          DebugPlugin.getDefault().getLaunchManager().getLaunchConfigurations()) {
        if (isTiedToJasmin(launch.getName())) {
          messages.handle(
              Status.warning(WARNING.formatted(launch.getName())),
              StatusManager.SHOW | StatusManager.LOG);
        }
      }
    } catch (CoreException failure) {
      messages.handle(failure.getStatus());
    }
  }

  private static boolean isTiedToJasmin(String launch) {
    // LSP4E spells the key so. Each item is CONTENT-TYPE:LAUNCH-TYPE/LAUNCH/MODES.
    String ties =
        InstanceScope.INSTANCE.getNode(ServerConnection.LSP4E).get("contentTypeToLSPLauch", "");
    List<String> jasmin =
        Stream.of(Platform.getContentTypeManager().findContentTypesFor("any.jazz"))
            .map(type -> type.getId())
            .toList();
    return Pattern.compile("([^,:]+):[^,/]+/([^,/]+)")
        .matcher(ties)
        .results()
        .anyMatch(tie -> jasmin.contains(tie.group(1)) && tie.group(2).equals(launch));
  }
}
