package sbst;

import java.lang.reflect.Method;
import java.util.List;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

final class Junit5 extends Runner implements TestExecutionListener {
    @Override
    void run(Class<?> type, List<String> methods) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        if (methods.isEmpty()) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        for (Method method : ReflectionSupport.findMethods(
                type, it -> methods.contains(it.getName()), HierarchyTraversalMode.TOP_DOWN)) {
            request.selectors(DiscoverySelectors.selectMethod(type, method));
        }
        LauncherFactory.create().execute(request.build(), this);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            failed(result.getThrowable().orElseGet(AssertionError::new));
        } else if (test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            passed();
        }
    }
}
