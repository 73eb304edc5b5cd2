package org.loops.dsl.tests.eclipse;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

/**
 * Starts Eclipse's runtime without a window, from the jars of the class path and the plug-in's. The
 * tests are one more bundle, under LSP4E's name, and each test method runs inside that.
 */
final class Equinox implements BeforeAllCallback, InvocationInterceptor, AfterAllCallback {
  private static final Path TARGET = Path.of("target").toAbsolutePath();

  private Path home;
  private Framework framework;
  private Bundle tests;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException, BundleException {
    home = Files.createTempDirectory(TARGET, "an eclipse ");
    Map<String, String> configuration =
        Map.of(
            "osgi.configuration.area",
            home.resolve("configuration").toString(),
            "osgi.instance.area",
            home.resolve("workspace").toString(),
            "osgi.parentClassloader",
            "app",
            "org.osgi.framework.bootdelegation",
            "com.google.common.truth,org.junit.*");
    framework =
        ServiceLoader.load(FrameworkFactory.class).iterator().next().newFramework(configuration);
    framework.start();
    BundleContext bundles = framework.getBundleContext();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (jar.getFileName().toString().matches("(?!org.eclipse.osgi-|loopc).*\\.jar")) {
        install(jar);
      }
    }
    // An empty bundle for what the workbench asks of libraries that Maven Central has as no
    // bundles.
    install(TARGET.resolve("test-classes/libraries"));
    tests = install(TARGET.resolve("test-classes"));
    Bundle plugin = install(TARGET.resolve(System.getProperty("plugin.jar")));
    for (Bundle bundle : bundles.getBundles()) {
      if (bundle.getHeaders().get("Bundle-ActivationPolicy") != null
          || "org.apache.felix.scr".equals(bundle.getSymbolicName())) {
        bundle.start(Bundle.START_ACTIVATION_POLICY);
      }
    }
    plugin.start();
  }

  private Bundle install(Path bundle) throws BundleException {
    return framework.getBundleContext().installBundle("reference:file:" + bundle);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> outside, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws ClassNotFoundException, NoSuchMethodException {
    outside.skip();
    Class<?> inside = tests.loadClass(call.getTargetClass().getName());
    Method test = call.getExecutable();
    ReflectionSupport.invokeMethod(
        inside.getDeclaredMethod(test.getName(), test.getParameterTypes()),
        ReflectionSupport.newInstance(inside),
        call.getArguments().toArray());
  }

  @Override
  public void afterAll(ExtensionContext context)
      throws BundleException, InterruptedException, IOException {
    framework.stop();
    framework.waitForStop(0);
    MoreFiles.deleteRecursively(home, ALLOW_INSECURE);
  }
}
