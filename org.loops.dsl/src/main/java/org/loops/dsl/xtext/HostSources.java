package org.loops.dsl.xtext;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.emf.common.CommonPlugin;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.resource.XtextResource;
import org.loops.dsl.frontend.Sources;

/** The text that a host has loaded, saved or not, and the disk for all other files. */
final class HostSources implements Sources {
  private final Map<Path, XtextResource> loaded = new TreeMap<>();

  HostSources(XtextResource validated) {
    if (validated.getResourceSet() != null) {
      for (Resource each : validated.getResourceSet().getResources()) {
        if (each instanceof XtextResource resource && resource.getParseResult() != null) {
          loaded.put(pathOf(resource), resource);
        }
      }
    }
    loaded.put(pathOf(validated), validated);
  }

  /** A resource that is no file gets its URI's path, so that its neighbours can require it. */
  static Path pathOf(Resource resource) {
    URI uri = CommonPlugin.resolve(resource.getURI());
    String name =
        uri.isFile()
            ? uri.toFileString()
            : URI.decode(uri.isHierarchical() ? uri.path() : uri.opaquePart());
    return Path.of(name).toAbsolutePath().normalize();
  }

  static String textOf(XtextResource resource) {
    return resource.getParseResult().getRootNode().getText();
  }

  List<Path> programs() {
    return loaded.keySet().stream().filter(HostSources::isProgram).toList();
  }

  static boolean isProgram(Path path) {
    return path.toString().endsWith(".jazz");
  }

  @Override
  public byte[] read(Path path) throws IOException {
    XtextResource resource = loaded.get(path.toAbsolutePath().normalize());
    return resource == null ? DISK.read(path) : textOf(resource).getBytes(UTF_8);
  }
}
