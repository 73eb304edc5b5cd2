<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.eclipse.core.contenttype.contentTypes">
    <content-type id="org.loops.dsl.ide.eclipse.jasmin" name="Jasmin Source" priority="high"
                  base-type="org.eclipse.core.runtime.text" file-extensions="jazz,jinc" default-charset="UTF-8"/>
  </extension>

  <extension point="org.eclipse.ui.editors">
    <editorContentTypeBinding contentTypeId="org.loops.dsl.ide.eclipse.jasmin"
                              editorId="org.eclipse.ui.genericeditor.GenericEditor"/>
  </extension>

  <extension point="org.eclipse.tm4e.registry.grammars">
    <grammar scopeName="source.jasmin" path="syntaxes/jasmin.tmLanguage.json"/>
    <scopeNameContentTypeBinding contentTypeId="org.loops.dsl.ide.eclipse.jasmin" scopeName="source.jasmin"/>
  </extension>

  <extension point="org.eclipse.tm4e.languageconfiguration.languageConfigurations">
    <languageConfiguration contentTypeId="org.loops.dsl.ide.eclipse.jasmin" path="language-configuration.json"/>
  </extension>

  <extension point="org.eclipse.lsp4e.languageServer">
    <server id="org.loops.dsl.ide.eclipse.server" label="loopc" singleton="true"
            class="org.loops.dsl.ide.eclipse.ServerConnection"/>
    <contentTypeMapping id="org.loops.dsl.ide.eclipse.server" languageId="jasmin"
                        contentType="org.loops.dsl.ide.eclipse.jasmin"/>
  </extension>

  <extension point="org.eclipse.ui.preferencePages">
    <page id="org.loops.dsl.ide.eclipse.settings" name="Jasmin" class="org.loops.dsl.ide.eclipse.SettingsPage"/>
  </extension>
</plugin>
